package dev.bulkhead.cli.upkeep;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.control.OtherWorkers;
import dev.bulkhead.cli.control.RunningJob;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Meter;
import dev.bulkhead.cli.output.Terminal;
import dev.bulkhead.cli.output.TextLog;
import dev.bulkhead.cli.output.Ticker;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.engine.verify.UnknownTablesException;
import dev.bulkhead.engine.verify.Verdict;
import dev.bulkhead.engine.verify.Verification;
import dev.bulkhead.http.RemoteJob;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;

/** {@code verify}: compares a job's targets with its source, and repairs them if asked to. */
public final class VerifyCommand implements Command {

    private static final String REPAIR = "--repair";
    private static final Duration REDRAW = Duration.ofMillis(200);

    @Override
    public CommandSpec spec() {
        return Syntax.onJobOrCopy(
                        "verify",
                        "Compares the targets with the source, and names the rows that differ.",
                        "The job file")
                .addOption(Syntax.flag(REPAIR, "Rewrites those rows, and deletes the ones that the source lacks."))
                .addOption(Syntax.tablesOption("Only these of the job's tables. May be repeated."))
                .addOption(Syntax.json());
    }

    @Override
    public int run(Call call) throws IOException {
        List<TablePattern> only = call.tablesOption();
        Job job = call.job().loadOrCopy();
        TextLog log = new TextLog(call.terminal());
        Verification verification = new Verification(job, only, log, Clock.systemUTC());
        boolean repairs = call.arguments().hasMatchedOption(REPAIR);
        Optional<RemoteJob> running = RunningJob.streaming(job.stateDir());
        if (repairs && running.isPresent()) {
            log.error(job.name() + " is running, and a repair would race with its changes. Verify without " + REPAIR
                    + ", then: " + resync(job) + ". Or stop the job first");
            return ExitCode.MISTAKE;
        }
        if (repairs) {
            OtherWorkers.requireNone(job);
        } else if (running.isEmpty() && job.isEndless()) {
            // Only a worker can say when the job has caught up, without which changes under way would pass for
            // differences.
            OtherWorkers.refuseOrder(call);
        }
        Supplier<Verdict> work = repairs
                ? verification::repair
                : () -> running.map(RunningJob::live)
                        .map(verification::compareBeside)
                        .orElseGet(verification::compare);
        Verdict verdict;
        call.cancellation().defer();
        call.cancellation().onRequest(verification::cancel);
        try (StateFolder state = repairs ? StateFolder.hold(job.stateDir()) : null) {
            verdict = watched(verification, work, call);
            if (state != null) {
                LettersDiscardCommand.afterRepair(job, state, verdict, log);
            }
        } catch (UnknownTablesException unknown) {
            throw call.mistake(Syntax.TABLES + " " + unknown.getMessage());
        }
        if (call.wantsJson()) {
            log.findings(List.of(), "");
            call.terminal().print(VerdictJson.line(verdict));
        } else {
            new VerdictView(log).show(verdict, repairs, advice(job, running.isPresent()));
        }
        if (verdict.error() != null) {
            return ExitCode.FAILED;
        }
        return verdict.isEqual() ? ExitCode.OK : ExitCode.TABLES_FAILED;
    }

    private static String advice(Job job, boolean running) {
        if (running) {
            return "To copy a table afresh: " + resync(job);
        }
        return job.streaming().isPresent()
                        || RunningJob.lastStreamed(job.stateDir()).isPresent()
                ? job.name()
                        + " is not running here, so changes that it has yet to bring count as differences. Run it and verify again, or add "
                        + REPAIR
                : "To rewrite these rows, add " + REPAIR;
    }

    private static String resync(Job job) {
        return "bulkhead resync " + Words.argument(job.stateDir()) + " TABLE";
    }

    private static Verdict watched(Verification verification, Supplier<Verdict> work, Call call) {
        Terminal terminal = call.terminal();

        if (!terminal.isInteractive() || call.wantsJson()) {
            return work.get();
        }
        try (Ticker unused = new Ticker(new Progress(verification, terminal))) {
            return work.get();
        } finally {
            terminal.show("");
        }
    }

    private record Progress(Verification verification, Terminal terminal) implements Meter {
        @Override
        public Duration period() {
            return REDRAW;
        }

        @Override
        public void read(Duration elapsed) {
            terminal.show(VerdictView.progress(verification.progress()));
        }
    }
}
