package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {

    @Test
    void helpListsTheCommandsAndEachHasItsOwn() {
        assertThat(Invocation.of("--help").expect(0).out())
                .contains("demo", "copy", "run", "check", "status", "Exit codes");
        assertThat(Invocation.of("help", "copy").expect(0).out())
                .contains("SOURCE_URL", "SINK_URL")
                .isEqualTo(Invocation.of("copy", "-h").expect(0).out());
        assertThat(Invocation.of().expect(2).err()).contains("Usage: bulkhead");
    }

    @Test
    void completionKnowsTheCommandsAndTheirOptions() {
        assertThat(Invocation.of("completion").expect(0).out())
                .contains("complete -F", "status", "--log-format")
                .doesNotContain("\\u00");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            rnu job.yaml => Unknown command rnu
            run => Missing required parameter: 'JOB'. See bulkhead run --help
            run job.yaml --password tulip => Unknown option --password
            run job.yaml --password=tulip => Unknown option --password
            run job.yaml -ptulip => Unknown option -p
            run job.yaml source.password=tulip => Too many arguments
            run job.yaml --log-format source.password=tulip => Invalid value for option '--log-format'
            run mysql://u:tulip@h/d => use bulkhead copy
            mysql://u:tulip@h/d => Unknown command
            copy mysql://u:tulip@h/d => SINK_URL
            copy mysq://u:tulip@h/d jdbc:h2:mem: => source.url must start with
            copy jdbc:h2:mem: jdbc:h2:mem: --set tulip => write KEY=VALUE
            run job.yaml --set sink.table=gr\uFFFD => set LC_ALL
            run absent.yaml => the job file does not exist
            status @absent => the job file does not exist
            """)
    void aWrongCommandLineIsExplainedWithoutItsSecrets(String line, String explanation) {
        Invocation wrong = Invocation.of((Object[]) line.split(" ", -1)).expect(2);

        assertThat(wrong.err()).contains(explanation).doesNotContain("tulip");
        assertThat(wrong.out()).isEmpty();
    }
}
