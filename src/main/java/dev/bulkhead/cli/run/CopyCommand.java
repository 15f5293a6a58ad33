package dev.bulkhead.cli.run;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.job.Job;
import java.io.IOException;
import picocli.CommandLine.Model.CommandSpec;

/** {@code copy}: a job without a file. */
public final class CopyCommand implements Command {
    static final String FOLLOW = "--follow";

    @Override
    public CommandSpec spec() {
        return Syntax.command("copy", "Copies one database's tables into another, without a job file.")
                .addPositional(
                        Syntax.argument(0, "SOURCE_URL", "Such as postgresql://app@db1/shop, mysql://... or jdbc:...")
                                .build())
                .addPositional(Syntax.argument(1, "SINK_URL", "The database that gets the tables.")
                        .build())
                .addOption(Syntax.flag(FOLLOW, "Then follows the source's changes, until it is stopped."))
                .addOption(Syntax.set())
                .addOption(RunCommand.tables())
                .addOption(RunCommand.fresh())
                .addOption(Syntax.logFormat());
    }

    @Override
    public int run(Call call) throws IOException {
        Job job = call.job().copy(call.arguments().hasMatchedOption(FOLLOW));
        if (job.streaming().isPresent()) {
            call.log().note("For status, pause and stop, JOB is " + Words.argument(job.stateDir()));
            if (job.source().end().connector().keepsLogForJobs()) {
                call.log()
                        .note("Once it is stopped for good, release the source's log: bulkhead drop "
                                + call.job().naming(job));
            }
        }
        return RunCommand.run(job, RunCommand.request(call), call);
    }
}
