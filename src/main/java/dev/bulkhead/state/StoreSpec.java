package dev.bulkhead.state;

import dev.bulkhead.plugin.Address;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Which store is a job's: the one on the server if it names one, else the one in its folder.
 *
 * @param keptRuns how many runs its history holds
 * @param redact hides the job's secrets in a server's messages
 */
public record StoreSpec(String job, Path folder, Optional<Address> server, int keptRuns, UnaryOperator<String> redact) {

    /** The store for reading only, which creates nothing and is in no job's way. {@link StateFolder#store} writes. */
    public StateStore reader() {
        return server.isPresent() ? PostgresStore.reader(session(), job) : H2Store.reader(folder);
    }

    StateStore writer() {
        return server.isPresent()
                ? PostgresStore.writer(session(), job)
                : H2Store.writer(folder, RandomAccessFile::new);
    }

    /** Throws a {@link JobAlreadyRunningException} if a process with any state folder uses the store on the server. */
    public void requireIdle() throws IOException {
        if (server.isPresent()) {
            try (StateStore store = reader()) {
                if (store.hasWriter()) {
                    throw new JobAlreadyRunningException();
                }
            }
        }
    }

    /** Removes the job from its server. A store in the folder goes with the folder's other files. */
    public void eraseFromServer() throws IOException {
        if (server.isPresent()) {
            try (PostgresStore store = PostgresStore.reader(session(), job)) {
                store.erase();
            }
        }
    }

    private PostgresSession session() {
        return new PostgresSession(server.orElseThrow(), redact);
    }
}
