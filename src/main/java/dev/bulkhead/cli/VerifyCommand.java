package dev.bulkhead.cli;

import dev.bulkhead.engine.verify.UnknownTablesException;
import dev.bulkhead.engine.verify.Verdict;
import dev.bulkhead.engine.verify.Verification;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** {@code verify}: compares a job's targets with its source, and repairs them if asked to. */
final class VerifyCommand implements Command {

    private static final String REPAIR = "--repair";
    private static final String TABLES = "--tables";
    private static final long REDRAW_MILLIS = 200;

    @Override
    public CommandSpec spec() {
        return Syntax.onJob(
                        "verify",
                        "Compares the targets with the source, and names the rows that differ.",
                        "The job file.")
                .addOption(OptionSpec.builder(REPAIR)
                        .description("Rewrites those rows, and deletes the ones that the source lacks.")
                        .build())
                .addOption(OptionSpec.builder(TABLES)
                        .paramLabel("GLOB")
                        .type(List.class)
                        .auxiliaryTypes(String.class)
                        .description("Only these of the job's tables. May be repeated.")
                        .build())
                .addOption(Syntax.json());
    }

    @Override
    public int run(Call call) throws IOException {
        List<TablePattern> only = call.patterns(call.arguments().matchedOptionValue(TABLES, List.of()));
        Job job = call.job();
        TextLog log = new TextLog(call.terminal());
        Verification verification = new Verification(job, only, log, Clock.systemUTC());
        boolean repairs = call.arguments().hasMatchedOption(REPAIR);
        Verdict verdict;
        call.cancellation().defer();
        call.cancellation().onRequest(verification::cancel);
        try (StateFolder state = repairs ? StateFolder.hold(job.stateDir()) : null) {
            verdict = watched(verification, repairs, call);
            if (state != null) {
                LettersDiscardCommand.afterRepair(job, state, verdict, log);
            }
        } catch (UnknownTablesException unknown) {
            throw call.mistake(TABLES + " " + unknown.getMessage());
        }
        if (call.wantsJson()) {
            log.findings(List.of(), "");
            call.terminal().print(VerdictJson.line(verdict));
        } else {
            new VerdictView(log).show(verdict, repairs);
        }
        if (verdict.error() != null) {
            return ExitCode.FAILED;
        }
        return verdict.isEqual() ? ExitCode.OK : ExitCode.TABLES_FAILED;
    }

    private static Verdict watched(Verification verification, boolean repairs, Call call) {
        Terminal terminal = call.terminal();
        Supplier<Verdict> work = repairs ? verification::repair : verification::compare;
        if (!terminal.isInteractive() || call.wantsJson()) {
            return work.get();
        }
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        var unused = timer.scheduleWithFixedDelay(
                () -> terminal.show(VerdictView.progress(verification.progress())),
                0,
                REDRAW_MILLIS,
                TimeUnit.MILLISECONDS);
        try {
            return work.get();
        } finally {
            CompletableFuture.runAsync(timer::shutdown, timer).join();
            terminal.show("");
        }
    }
}
