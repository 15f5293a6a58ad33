package dev.bulkhead.cli.run;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Log;
import dev.bulkhead.engine.errand.JobCheck;
import dev.bulkhead.engine.errand.Prediction;
import dev.bulkhead.job.Job;
import dev.bulkhead.routing.hook.Additions;
import dev.bulkhead.routing.report.TopicCheck;
import dev.bulkhead.state.History;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** {@code check}: says what a run would meet. */
public final class CheckCommand implements Command {
    @Override
    public CommandSpec spec() {
        return Syntax.onJobOrCopy("check", "Predicts which tables would fail, and changes nothing.", "The job file")
                .addOption(OptionSpec.builder(CopyCommand.FOLLOW)
                        .description("With two URLs: checks what copy --follow needs.")
                        .build())
                .addOption(Syntax.logFormat());
    }

    @Override
    public int run(Call call) throws IOException {
        boolean follows = call.arguments().hasMatchedOption(CopyCommand.FOLLOW);
        if (follows && !call.job().hasUrls()) {
            throw call.mistake(CopyCommand.FOLLOW + " goes with two URLs. A job file has mode: streaming instead");
        }
        return check(follows ? call.job().copy(true) : call.job().loadOrCopy(), call.log());
    }

    public static int check(Job job, Log log) throws IOException {
        Additions.check(job);
        log.begins(job);
        // A store that cannot be read would end the run before its first table.
        try (StateStore store = job.store().reader()) {
            new History(store).runs();
        }
        Prediction prediction = JobCheck.predict(job, log);
        TopicCheck.run(job, log);
        log.predicted(job, prediction);
        return ExitCode.of(prediction);
    }
}
