package dev.bulkhead.cli.upkeep;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.control.OtherWorkers;
import dev.bulkhead.cli.control.RunningJob;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Log;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.engine.event.RedactingListener;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.letters.Letterbox;
import dev.bulkhead.engine.verify.Verdict;
import dev.bulkhead.http.Rejection;
import dev.bulkhead.http.RemoteJob;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.routing.report.LetterCopies;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.CommandSpec;

/** {@code dead-letters discard}: gives rows up that were set aside. */
public final class LettersDiscardCommand implements Command {

    @Override
    public CommandSpec spec() {
        return Syntax.onJob("discard", "Removes letters for good, without writing their rows.", "The job file.")
                .addPositional(Syntax.tables("Only the letters of these tables: names or globs.")
                        .build());
    }

    @Override
    public int run(Call call) throws IOException {
        List<TablePattern> patterns = call.tables();
        Optional<RemoteJob> running = RunningJob.streaming(call.job().home().stateDir());
        if (running.isPresent()) {
            try {
                return report(
                        running.get()
                                .discardLetters(patterns.stream()
                                        .map(TablePattern::toString)
                                        .toList()),
                        call);
            } catch (Rejection rejection) {
                call.log().error(String.valueOf(rejection.getMessage()));
                return ExitCode.FAILED;
            }
        }
        Job job = call.job().load();
        OtherWorkers.requireNone(job, call);
        try (StateFolder state = StateFolder.hold(job.stateDir())) {
            return report(discard(job, state, Letterbox.choosing(patterns), call.log()), call);
        } catch (Fault.Shared failure) {
            call.log().error(String.valueOf(failure.getMessage()));
            return ExitCode.FAILED;
        }
    }

    private static int report(long discarded, Call call) {
        return call.print(Words.count(discarded, "dead letter") + " discarded");
    }

    /** A repair has written the rows that these letters held, and without a key a replay would write them again. */
    static void afterRepair(Job job, StateFolder state, Verdict verdict, Log log) {
        Set<TablePath> whole = verdict.tables().stream()
                .filter(target ->
                        target.repaired().isPresent() && target.failure().isEmpty())
                .flatMap(target -> target.tables().stream())
                .collect(Collectors.toSet());
        try {
            int discarded = whole.isEmpty() ? 0 : discard(job, state, whole::contains, log);
            if (discarded > 0) {
                log.warn("The repair supersedes " + Words.count(discarded, "dead letter") + ", now removed.");
            }
        } catch (Fault.Shared failure) {
            log.warn(failure.getMessage()
                    + " If the repaired tables have dead letters, discard them rather than replay them.");
        }
    }

    private static int discard(Job job, StateFolder state, Predicate<TablePath> chosen, Log log) throws Fault.Shared {
        JobListener warnings = new RedactingListener(log, job);
        StateStore store = state.store(job.store());
        int discarded = Letterbox.discard(job, store, chosen, warnings);
        if (discarded > 0) {
            LetterCopies.update(job, store, warnings);
        }
        return discarded;
    }
}
