package dev.bulkhead.job.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.TransformSpec;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransformOptionsTest {

    private static final Connectors CONNECTORS = Connectors.load(List.of());

    private static Job job(String transforms) {
        return JobFile.parse(
                "source.url: jdbc:h2:mem:a\nsink.url: jdbc:h2:mem:b\ntransforms:\n" + transforms, "job", CONNECTORS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {type: blur}                                  | line 4: transforms: there is no type blur; it is one of keep, drop
            mask                                          | line 4: transforms: each entry is a map with a type
            {type: mask}                                  | line 4: columns is required
            {type: mask, colums: a, columns: a}           | unknown key colums; the nearest known key is columns
            {type: mask, columns: a, value: x, with: y}   | with cannot be used together with value
            {type: rename}                                | transform rename: it renames nothing
            {type: rename, replace: {from: a, to: $1}}    | replace.to does not fit its from
            {type: rename, replace: '('}                  | must be a regular expression: Unclosed group
            {type: row_kinds}                             | it names no kind
            {type: metadata, columns: {a: weather}}       | must be one of table_path
            {type: filter_tables}                         | it has no pattern
            """)
    void aMistakeNamesItsLineAndRemedy(String entry, String message) {
        assertThatThrownBy(() -> job("- " + entry))
                .isInstanceOfSatisfying(
                        InvalidJobException.class,
                        invalid -> assertThat(invalid.mistakes().toString()).contains(message));
    }

    @Test
    void theDigestFollowsTheSettingsAndNotTheTables() {
        List<String> digests =
                job("""
                - {type: hash, columns: a, secret: one}
                - {type: HASH, tables: t, secret: one, columns: [a]}
                - {type: hash, columns: a, secret: two}
                - {type: rename, replace: {from: a, to: b}}
                - {type: rename, replace: {to: b, from: a}}
                - {type: rename, replace: {from: a, to: c}}
                """).transforms().stream().map(TransformSpec::digest).toList();

        assertThat(digests.stream().map(digests::indexOf)).containsExactly(0, 0, 2, 3, 3, 5);
    }
}
