package dev.bulkhead.cli;

import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** {@code retry}: copies the tables that did not arrive last time. */
final class RetryCommand implements Command {
    @Override
    public CommandSpec spec() {
        return Syntax.onJob("retry", "Copies only the tables that failed last time.", "The job file.")
                .addPositional(PositionalParamSpec.builder()
                        .index("1..*")
                        .paramLabel("TABLE")
                        .type(List.class)
                        .auxiliaryTypes(String.class)
                        .arity("0..*")
                        .description("Limits it to these names or globs.")
                        .build())
                .addOption(Syntax.logFormat());
    }

    @Override
    public int run(Call call) throws IOException {
        List<TablePattern> tables = call.patterns(call.arguments().matchedPositionalValue(1, List.of()));
        Job job = call.job();
        return RunCommand.run(job, new Request(Request.Mode.RETRY, tables, lastReport(job)), call);
    }

    private static Optional<JobReport> lastReport(Job job) {
        try {
            return StateFolder.readStatus(job.stateDir(), job.name());
        } catch (IOException unreadable) {
            // The sink's journal knows, and taking the folder reports whatever keeps it from being used.
            return Optional.empty();
        }
    }
}
