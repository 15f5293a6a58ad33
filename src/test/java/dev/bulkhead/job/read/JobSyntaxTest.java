package dev.bulkhead.job.read;

import static dev.bulkhead.job.read.Jobs.ENDS;
import static dev.bulkhead.job.read.Jobs.mistakes;
import static dev.bulkhead.job.read.Jobs.mistakesOf;
import static dev.bulkhead.job.read.Jobs.parse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.NameTemplate;
import dev.bulkhead.job.NamedConnector;
import dev.bulkhead.plugin.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobSyntaxTest {

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAnyUnicodeFileWithAnyLineEnds(String charset) throws IOException {
        for (String mark : List.of("", "\uFEFF")) {
            for (String lineEnd : List.of("\n", "\r\n", "\r")) {
                String yaml = mark + (ENDS + "sink.table: größe😀\n").replace("\n", lineEnd);

                assertThat(load(yaml.getBytes(Charset.forName(charset))).sink().table())
                        .hasValue(new NameTemplate("größe😀"));
            }
        }
    }

    @Test
    void refusesAnotherEncodingAtItsLine() {
        byte[] latin = (ENDS + "sink.table: größe").getBytes(StandardCharsets.ISO_8859_1);

        assertThat(mistakesOf(() -> load(latin)))
                .containsExactly("the job file is not valid UTF-8 in line 3; save it as UTF-8");
    }

    @Test
    void refusesWhatIsNoJobFile() {
        assertThat(mistakesOf(() -> load(new byte[0])).get(0)).contains("is a YAML map");
        assertThat(mistakesOf(() -> load(new byte[9 << 20])).get(0)).contains("limit of 8 MB");
        assertThat(mistakesOf(() -> JobFile.locate(folder, List.of(), Map.of())).get(0))
                .contains("is a folder");
    }

    @Test
    void readsJsonWithTabsAndEscapes() {
        Job job = parse("{\n\t\"source\":\t{\"url\":\"mysql:\\/\\/h/d\", \"password\": null},\t\n"
                + "\t\"sink\"\t: {\n\t\t\"url\": \"mysql://h/e\",\t\"table\": \"\\ud83d\\ude00\"}\n}");

        assertThat(job.source().end().address().login().password()).isNull();
        assertThat(job.sink().table()).hasValue(new NameTemplate("😀"));
    }

    @Test
    void aTabMayFollowAKeyOrPrecedeAComment() {
        assertThat(parse(ENDS + "parallelism:\t3\t# cores\n\t\nname: x\t\n").parallelism())
                .hasValue(3);
    }

    @Test
    void followsAnchorsAndMergeKeys() {
        Job job = parse("""
                source: &login {url: "mysql://h/a", user: app, password: x}
                sink:
                  <<: *login
                  url: mysql://h/b
                """);

        assertThat(job.sink().end().address()).isEqualTo(Address.of("jdbc:mysql://h/b", "app", "x", Map.of()));
    }

    @Test
    void refusesEndlessNestingAndAliases() {
        String laughs = "a0: &a0 [x, x]\n"
                + IntStream.range(1, 30)
                        .mapToObj(n -> "a" + n + ": &a" + n + " [*a" + (n - 1) + ", *a" + (n - 1) + "]\n")
                        .collect(joining());

        assertThat(mistakes(laughs).get(0)).contains("more than 500000 values");
        assertThat(mistakes("a: " + "[".repeat(100_000)).get(0)).contains("nested more than 32");
        assertThat(mistakes("a: &a [*a]").get(0)).contains("holds itself");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            source.password: *tulip => in quotes
            source.password: !tulip => in quotes
            source.password: &tulip => in quotes
            source.password: @tulip => in single quotes
            source.password: "tulip => close the quote
            source.password: "x\\utulip" => backslash
            source.password: {tulip} => not a map
            source.password: a${tulip => not closed
            source.password: ${tulip!} => must be ${NAME}
            source.password=tulip => key: value
            source: {password:tulip} => with a colon and a space
            source: {password: a,tulip} => a comma cuts
            source: {user: ${tulip}} => inside brackets
            source.pasword: tulip => nearest known key is source.password
            summary: mysql://u:tulip@h/d => must be a map
            summary.url: mysql://u:tu/tulip@h/d => %2F
            summary.url: u:tulip@h/d => must start with
            parallelism: mysql://u:tulip@h => whole number
            `\tpassword: tulip` => instead of tabs
            `name: a\u0007tulip` => control character
            """)
    void aMistakeGivesItsLineAndNoSecret(String line, String remedy) {
        assertThat(mistakes(ENDS + line + "\n"))
                .singleElement()
                .asString()
                .startsWith("line 3: ")
                .contains(remedy)
                .doesNotContain("tulip");
    }

    @Test
    void namesWhatCameAlongWithPastedText() {
        assertThat(mistakes("```yaml\n" + ENDS + "```").get(0)).contains("Markdown fence");
        assertThat(mistakes("name:\u00A0a\n" + ENDS).get(0)).contains("non-breaking");
        assertThat(mistakes(ENDS + "checkpoint:\n\u00A0\u00A0interval: 1s").get(0))
                .contains("non-breaking");
        assertThat(mistakes("// nightly\n{\"name\": \"a\"}").get(0)).contains("a comment starts with #");
    }

    @Test
    void damagedTextIsEitherAJobOrRefusedClearly() {
        String sound = ENDS
                + "source:\n  tables: [a, {name: b, where: \"x > 1\"}]\n  password: ${A:-b}\nsink: &s\n  types: {a: b}\n";
        String letters = "{}[]:,-?&*!|>'\"%@#$\\\n\t .<~U0\u0085";
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 3000; round++) {
            StringBuilder text = new StringBuilder(sound);
            for (int edit = random.nextInt(4); edit >= 0; edit--) {
                int at = random.nextInt(text.length());
                text.replace(
                        at, at + random.nextInt(2), String.valueOf(letters.charAt(random.nextInt(letters.length()))));
            }
            try {
                assertThat(parse(text.toString()).name()).isEqualTo("shop");
            } catch (InvalidJobException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1500, 2999);
    }

    private Job load(byte[] content) {
        try {
            return JobFile.load(
                    Files.write(folder.resolve("job.yaml"), content), List.of(), Map.of(), NamedConnector.ALL);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
