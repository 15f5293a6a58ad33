package dev.bulkhead.cli.upkeep;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.control.RunningJob;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Log;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.engine.errand.ClusterErrands;
import dev.bulkhead.engine.errand.JobDrop;
import dev.bulkhead.engine.event.RedactingListener;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.letters.StoredLetter;
import dev.bulkhead.job.Job;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StateStore;
import dev.bulkhead.state.StoreException;
import dev.bulkhead.state.StoreSpec;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;

/**
 * {@code drop}: forgets a job. The source goes first, since a slot that stays fills its disk. The state folder goes last,
 * so that a drop which was cut short can be repeated.
 */
public final class DropCommand implements Command {
    private static final String SKIP_SOURCE = "--skip-source";

    @Override
    public CommandSpec spec() {
        return Syntax.onJobOrCopy(
                        "drop", "Removes a job's state, slot and publication. Copied data stays.", "The job file")
                .addOption(Syntax.flag(
                        SKIP_SOURCE, "For a source that is gone: leaves the slot and the publication alone."))
                .addOption(Syntax.logFormat());
    }

    @Override
    public int run(Call call) throws IOException {
        Job job = call.job().loadOrCopy();
        Log log = call.log();
        RunningJob.requireNone(job);
        Optional<IOException> storeAway = requireIdle(job.store());
        Warnings warnings = new RedactingListener(log, job);
        int workers = ClusterErrands.workers(job, warnings);
        if (workers > 0) {
            log.error(
                    "The job's cluster still has " + Words.count(workers, "worker")
                            + ". Stop the job first. A worker that was killed counts until its cluster.session_timeout has passed");
            return ExitCode.FAILED;
        }
        try (StateFolder folder = StateFolder.hold(job.stateDir())) {
            boolean followed = !call.arguments().hasMatchedOption(SKIP_SOURCE) && JobDrop.hasFollowed(job, warnings);
            if (followed && !releaseSource(job, log, warnings)) {
                return ExitCode.FAILED;
            }
            if (storeAway.isPresent()) {
                return kept(storeAway.get().getMessage() + ".", log);
            }
            Optional<String> loss = loss(job.store());
            ClusterErrands.drop(job, warnings);
            JobDrop.atSink(job, warnings);
            job.store().eraseFromServer();
            boolean gone = folder.erase();
            loss.ifPresent(log::warn);
            log.note("Dropped the state of " + job.name() + ". Copied data stays"
                    + (gone ? "" : ", and so does the folder " + job.stateDir() + " with whatever else it holds"));
            return ExitCode.OK;
        } catch (Fault.Shared unreachable) {
            return kept(String.valueOf(unreachable.getMessage()), log);
        }
    }

    /** A store that is away does not keep the slot, which the source refuses to drop while it is in use. */
    private static Optional<IOException> requireIdle(StoreSpec store) {
        try {
            store.requireIdle();
            return Optional.empty();
        } catch (IOException away) {
            return Optional.of(away);
        }
    }

    private static boolean releaseSource(Job job, Log log, Warnings warnings) {
        try {
            List<String> dropped = JobDrop.atSource(job, warnings);
            log.note(
                    dropped.isEmpty()
                            ? "The source keeps no log for " + job.name()
                            : "Dropped the " + String.join(" and the ", dropped) + " at the source");
            return true;
        } catch (Fault.Shared refused) {
            log.error(refused.getMessage() + " The job's state is kept, and the source may still keep its log. Drop it"
                    + " again when that is mended, or with " + SKIP_SOURCE + " if the source is gone for good");
            return false;
        }
    }

    private static int kept(String cause, Log log) {
        log.error(cause + " The job's state is kept, at the sink and in its folder; drop it again when that is mended");
        return ExitCode.FAILED;
    }

    private static Optional<String> loss(StoreSpec spec) throws IOException {
        try (StateStore store = spec.reader()) {
            long letters = StoredLetter.countIn(store);
            return letters == 0
                    ? Optional.empty()
                    : Optional.of("Dropped " + Words.count(letters, "dead letter") + " that had not been replayed");
        } catch (StoreException e) {
            if (e.reason() != StoreException.Reason.DAMAGED) {
                throw e;
            }
            return Optional.of("The state store was damaged, so the dead letters that went with it were not counted");
        }
    }
}
