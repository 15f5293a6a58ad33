package dev.bulkhead.cli;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.JobFile;
import java.io.IOException;
import picocli.CommandLine.Model.CommandSpec;

/** {@code copy}: a job without a file. */
final class CopyCommand implements Command {
    @Override
    public CommandSpec spec() {
        return Syntax.command("copy", "Copies one database's tables into another, without a job file.")
                .addPositional(
                        Syntax.argument(0, "SOURCE_URL", "Such as postgresql://app@db1/shop, mysql://... or jdbc:...")
                                .build())
                .addPositional(Syntax.argument(1, "SINK_URL", "The database that gets the tables.")
                        .build())
                .addOption(Syntax.set())
                .addOption(RunCommand.tables())
                .addOption(RunCommand.fresh())
                .addOption(Syntax.logFormat());
    }

    @Override
    public int run(Call call) throws IOException {
        Job job = JobFile.copy(
                call.arguments().matchedPositionalValue(0, ""),
                call.arguments().matchedPositionalValue(1, ""),
                call.overrides(),
                call.environment(),
                Connectors.load());
        return RunCommand.run(job, RunCommand.request(call), call);
    }
}
