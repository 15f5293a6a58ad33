package dev.bulkhead.engine.resume;

import dev.bulkhead.job.Job;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** One process's hold on its job's journal, through all its tries. */
public final class Tenure {
    private final String owner = java.util.UUID.randomUUID().toString();
    private final Job job;
    private final FailPoints failPoints;
    private OptionalLong token = OptionalLong.empty();
    private Optional<Opening> opening = Optional.empty();

    public Tenure(Job job, FailPoints failPoints) {
        this.job = job;
        this.failPoints = failPoints;
    }

    /** Takes the journal from any other process, unless one has taken it from this one. */
    public synchronized void claim(Journal journal) throws Exception {
        long raised = journal.claim(new Journal.Claim(owner, token, failPoints));
        token = journal.isKept() ? OptionalLong.of(raised) : token;
    }

    /** The run that an earlier try has opened, if the journal has it and the source is still the same. */
    synchronized Optional<Opening> continuing(Records records, Set<String> source) {
        return opening.filter(earlier -> !Collections.disjoint(earlier.run().source(), source))
                .filter(earlier -> records.run()
                        .map(RunNote::id)
                        .equals(Optional.of(earlier.run().id())))
                .map(Opening::continued);
    }

    synchronized void opened(Opening chosen) {
        opening = Optional.of(chosen);
    }

    /** A run counts as finished once its user has heard so. Until then, a file in the state folder names it. */
    void closing(String run) throws IOException {
        Files.writeString(closingFile(job.stateDir()), run);
    }

    public void announced() throws IOException {
        Files.deleteIfExists(closingFile(job.stateDir()));
    }

    static Optional<String> unannounced(Job job) {
        try {
            return Optional.of(Files.readString(closingFile(job.stateDir())));
        } catch (IOException none) {
            return Optional.empty();
        }
    }

    private static Path closingFile(Path folder) {
        return folder.resolve(StateFolder.CLOSING);
    }
}
