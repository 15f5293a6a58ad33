package dev.bulkhead.job.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReferencesTest {

    private final SecretFinder found = new SecretFinder();
    private final References references = new References(Map.of("A", "1", "EMPTY", "", "TRICKY", "${A}$"), found);

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            x${A}y${A} => x1y1
            <${EMPTY}> => <>
            ${EMPTY:-d} ${B:-a:-b} ${A:-d} => d a:-b 1
            ${B:-${C:-${A}}} => 1
            ${TRICKY}${A} => ${A}$1
            $${A} $$ $A => ${A} $$ $A
            ${A}_${table_name} => 1_${table_name}
            """)
    void expandsEachReferenceOnce(String text, String expanded) {
        assertThat(references.apply(TableOptions.TABLE, "", text)).isEqualTo(expanded);
    }

    @Test
    void namesEveryMissingVariable() {
        assertThatThrownBy(() -> references.apply(LoginOptions.URL, "", "${HOST}/${DB}"))
                .hasMessageContainingAll("HOST", "DB");
    }

    @Test
    void refusesAVariableThatTheLocaleGarbled() {
        References garbled = new References(Map.of("A", "gr" + (char) 0xFFFD), found);

        assertThatThrownBy(() -> garbled.apply(LoginOptions.PASSWORD, "", "${A}"))
                .hasMessageContaining("LC_ALL");
    }

    @Test
    void aFilesContentIsASecretWithoutItsLineEnd(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("login"), " tulip 7\r\n");

        assertThat(references.apply(LoginOptions.USER, "", "${file:" + file + "}"))
                .isEqualTo(" tulip 7");
        assertThat(found.secrets().redact("as tulip 7")).isEqualTo("as***");
        assertThatThrownBy(() -> references.apply(LoginOptions.USER, "", "${file:" + file + "x}"))
                .hasMessageContaining("loginx does not exist");
    }
}
