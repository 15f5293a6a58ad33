package dev.bulkhead.job.read;

import static dev.bulkhead.job.read.Jobs.ENDS;
import static dev.bulkhead.job.read.Jobs.mistakes;
import static dev.bulkhead.job.read.Jobs.parse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.job.Incremental.Overlap;
import dev.bulkhead.job.Job;
import java.math.BigDecimal;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IncrementalOptionsTest {
    private static String job(String settings) {
        return ENDS + "source.tables: [{name: t, " + settings + "}]\n";
    }

    private static Optional<Overlap> overlap(String text) {
        Job job = parse(job("incremental: {column: v, overlap: " + text + "}"));
        return job.source().tables().get(0).incremental().orElseThrow().overlap();
    }

    @Test
    void anOverlapIsADurationOrANumber() {
        assertThat(overlap("1.5m")).contains(new Overlap(new BigDecimal("90.000"), true));
        assertThat(overlap("0.25")).contains(new Overlap(new BigDecimal("0.25"), false));
        assertThat(overlap("0")).isEmpty();
        assertThat(overlap("0s")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            incremental: {column: v, overlap: -1}        | must be a number of up to 30 digits, or a duration
            incremental: {column: v, overlap: 2 weeks}   | must be a number of up to 30 digits, or a duration
            incremental.overlap: 1h                      | is allowed only when incremental.column is set
            incremental.column: v, columns: [id]         | add v to them
            """)
    void aMistakeNamesItsRemedy(String settings, String message) {
        assertThat(mistakes(job(settings))).singleElement().asString().contains(message);
    }

    @ParameterizedTest
    @CsvSource({
        "sink.data_save_mode, DROP_DATA, APPEND_DATA",
        "sink.data_save_mode, ERROR_WHEN_DATA_EXISTS, APPEND_DATA",
        "sink.data_save_mode, CUSTOM_PROCESSING, APPEND_DATA",
        "sink.schema_save_mode, RECREATE_SCHEMA, CREATE_SCHEMA_WHEN_NOT_EXIST"
    })
    void aSaveModeThatCostsEarlierRowsIsAMistakeUnlessTheEntryOverridesIt(String key, String mode, String remedy) {
        String sql = mode.startsWith("CUSTOM") ? "sink.custom_sql: DELETE FROM ${table}\n" : "";
        String setting = key + ": " + mode;

        assertThat(mistakes(job("incremental.column: v, " + setting) + sql))
                .singleElement()
                .asString()
                .contains(mode, key + ": " + remedy);
        assertThat(mistakes(job("incremental.column: v") + sql + setting))
                .singleElement()
                .asString()
                .contains(mode);
        assertThat(parse(job("incremental.column: v, " + key + ": " + remedy) + sql + setting)
                        .source()
                        .tables())
                .hasSize(1);
    }
}
