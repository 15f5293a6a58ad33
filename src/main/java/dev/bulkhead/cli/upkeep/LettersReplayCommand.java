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
import dev.bulkhead.engine.letters.Fate;
import dev.bulkhead.engine.letters.Replay;
import dev.bulkhead.engine.letters.Replayed;
import dev.bulkhead.engine.stream.StoppedReplay;
import dev.bulkhead.http.Rejection;
import dev.bulkhead.http.RemoteJob;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.DeadLetter;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.routing.hook.SinkRoutes;
import dev.bulkhead.routing.report.LetterCopies;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Model.CommandSpec;

/** {@code dead-letters replay}: tries the rows that were set aside again. */
public final class LettersReplayCommand implements Command {

    @Override
    public CommandSpec spec() {
        return Syntax.onJob(
                "replay", "Tries the rows again. It never overwrites a newer version of one.", "The job file.");
    }

    @Override
    public int run(Call call) throws IOException {
        Log log = call.log();
        Tally tally = new Tally(log);
        Optional<RemoteJob> running = RunningJob.streaming(call.job().home().stateDir());
        if (running.isPresent()) {
            try {
                running.get().replayLetters().forEach(tally::take);
                return tally.report(0);
            } catch (Rejection rejection) {
                log.error(rejection.getMessage() + " The letters that were not replayed stay.");
                return ExitCode.FAILED;
            }
        }
        Job job = call.job().load();
        OtherWorkers.requireNone(job, call);
        call.cancellation().defer();
        JobListener warnings = new RedactingListener(log, job);
        AtomicBoolean stopped = new AtomicBoolean();
        try (StateFolder state = StateFolder.hold(job.stateDir());
                SinkRoutes unused = SinkRoutes.start(job, warnings, stopped::get)) {
            StateStore store = state.store(job.store());
            call.cancellation().onRequest(() -> stopped.set(true));
            int untried = job.streaming().isPresent()
                    ? new StoppedReplay(job, store, warnings, tally, FailPoints.NONE, stopped::get).run()
                    : new Replay(job, store, warnings, tally, FailPoints.NONE, stopped::get).run();
            LetterCopies.update(job, store, warnings);
            return tally.report(untried);
        } catch (Fault.Shared failure) {
            log.error(failure.getMessage() + " The letters that were not replayed stay.");
            return ExitCode.FAILED;
        }
    }

    /** Tells of each letter whose row was not written, and counts them all. */
    private static final class Tally implements Replay.Listener {

        private final Log log;
        private final Map<Fate, Integer> counts = new EnumMap<>(Fate.class);
        private final Map<String, Integer> obstacles = new LinkedHashMap<>();

        Tally(Log log) {
            this.log = log;
        }

        @Override
        public void decided(DeadLetter letter, Fate fate, String obstacle) {
            take(Replayed.of(letter, fate, obstacle));
        }

        void take(Replayed result) {
            Fate fate = result.fate();
            String obstacle = result.obstacle();
            counts.merge(fate, 1, Integer::sum);
            String head = result.tablePath() + ": ";
            String message = result.message();
            if (!obstacle.isEmpty()) {
                obstacles.merge(head + obstacle, 1, Integer::sum);
            } else if (fate == Fate.LEFT) {
                log.note(head + "still refused: " + message);
            } else if (fate == Fate.SUPERSEDED) {
                log.note(head + "dropped, since the target has a newer version: " + message);
            } else if (fate == Fate.GONE) {
                log.note(head + "dropped, since the source no longer has a row with its key: " + message);
            }
        }

        int of(Fate fate) {
            return counts.getOrDefault(fate, 0);
        }

        /** Returns the exit code. */
        int report(int untried) {
            obstacles.forEach((obstacle, letters) ->
                    log.note(obstacle + " (" + Words.count(letters, "letter") + " not replayed)"));
            if (untried > 0) {
                log.note("Stopped, with " + Words.count(untried, "letter") + " not tried");
            } else if (of(Fate.LEFT) > 0) {
                log.note("Mend the rest and replay again, or give them up with: bulkhead dead-letters discard JOB");
            }
            log.note(Words.count(of(Fate.WRITTEN), "row") + " written, "
                    + Words.count(of(Fate.SUPERSEDED) + of(Fate.GONE), "letter") + " out of date, "
                    + Words.number(of(Fate.LEFT) + untried) + " left");
            return untried > 0 ? ExitCode.FAILED : of(Fate.LEFT) > 0 ? ExitCode.TABLES_FAILED : ExitCode.OK;
        }
    }
}
