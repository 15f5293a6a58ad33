package dev.bulkhead.engine.resume;

import dev.bulkhead.job.Job;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Names a run that is finished, until its user has heard so. A cluster keeps it in the state store, since the worker that tells
 * need not be the one that has closed the run.
 */
public record ClosingMark(Job job, StateStore store) {
    private static final String KEY = "closing";

    void set(String run) throws IOException {
        if (job.cluster().isPresent()) {
            store.write(changes -> changes.put(KEY, run));
        } else {
            Files.writeString(file(job), run);
        }
    }

    public void clear() throws IOException {
        if (job.cluster().isPresent()) {
            store.write(changes -> changes.remove(KEY));
        }
        Files.deleteIfExists(file(job));
    }

    Optional<String> read() throws IOException {
        return job.cluster().isPresent() ? readFrom(store) : readFile(job);
    }

    /** For a command that does not hold the job's store. */
    static Optional<String> peek(Job job) throws IOException {
        if (job.cluster().isEmpty()) {
            return readFile(job);
        }
        try (StateStore shared = job.store().reader()) {
            return readFrom(shared);
        }
    }

    private static Optional<String> readFrom(StateStore store) throws IOException {
        return store.page(KEY, "").stream().map(StateStore.Entry::value).findFirst();
    }

    private static Optional<String> readFile(Job job) {
        try {
            return Optional.of(Files.readString(file(job)));
        } catch (IOException none) {
            return Optional.empty();
        }
    }

    private static Path file(Job job) {
        return job.stateDir().resolve(StateFolder.CLOSING);
    }
}
