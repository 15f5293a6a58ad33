package dev.bulkhead.cli.control;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Log;
import dev.bulkhead.cli.output.TextLog;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StopRequests;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** {@code stop}: has the running job wind up as after a signal, and waits for it. */
public final class StopCommand implements Command {
    private static final String DRAIN = "--drain";
    private static final String TIMEOUT = "--timeout";
    private static final String USUAL_TIMEOUT = "10m";

    @Override
    public CommandSpec spec() {
        return Syntax.onJobOrCopy(
                        "stop", "Stops a running job, and waits until it has ended.", "The job file, its state folder")
                .addOption(Syntax.flag(
                        DRAIN, "The cut-over: first catches up with the source, sets sequences and adds foreign keys."))
                .addOption(OptionSpec.builder(TIMEOUT)
                        .paramLabel("DURATION")
                        .type(String.class)
                        .description("How long catching up may take; by default " + USUAL_TIMEOUT + ".")
                        .build());
    }

    @Override
    public int run(Call call) throws IOException {
        boolean drains = call.arguments().hasMatchedOption(DRAIN);
        if (!drains && call.arguments().hasMatchedOption(TIMEOUT)) {
            throw call.mistake(TIMEOUT + " goes only with " + DRAIN);
        }
        try {
            return drains ? new CutOver(call, call.job().home(), timeout(call)).run() : stop(call);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return ExitCode.FAILED;
        }
    }

    private static Duration timeout(Call call) {
        try {
            return new ScalarType.Span("100ms", "14d")
                    .parse(call.arguments().matchedOptionValue(TIMEOUT, USUAL_TIMEOUT));
        } catch (IllegalArgumentException e) {
            throw call.mistake(TIMEOUT + " " + e.getMessage());
        }
    }

    private static int stop(Call call) throws IOException, InterruptedException {
        JobHome home = call.job().home();
        Log log = call.log();
        if (!StopRequests.stop(
                home.stateDir(), () -> log.note("Stopping " + home.name() + ", and waiting for it to end"))) {
            OtherWorkers.refuseOrder(call);
            log.note(home.name() + " is not running: no run holds " + home.stateDir());
            return ExitCode.OK;
        }
        // The next run may have begun already.
        Optional<JobReport> last = StateFolder.readStatus(home.stateDir(), home.name());
        log.note(last.filter(report -> report.status() != JobStatus.RUNNING)
                .map(TextLog::headline)
                .orElse(home.name() + " has ended"));
        if (last.isPresent()) {
            OtherWorkers.awaitEnd(last.get(), call);
        }
        return ExitCode.OK;
    }
}
