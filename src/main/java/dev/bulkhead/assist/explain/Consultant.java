package dev.bulkhead.assist.explain;

import dev.bulkhead.job.EndSpec;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.Remedy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One end's connection for questions to its catalog. It is opened for the first, and given up once it keeps one waiting. */
final class Consultant implements AutoCloseable {
    interface Question {
        List<Remedy> putTo(Connection catalog) throws SQLException;
    }

    private final EndSpec end;
    private final Duration patience;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Daemon.factory("bulkhead-explain"));
    private volatile @Nullable Connection connection;
    private boolean silent;
    private boolean failed;

    Consultant(EndSpec end, Duration patience) {
        this.end = end;
        this.patience = patience;
    }

    /** Nothing if the server does not answer it. */
    Optional<List<Remedy>> ask(Question question) {
        if (silent) {
            return Optional.empty();
        }
        try {
            return Optional.of(
                    thread.submit(() -> question.putTo(connect())).get(patience.toMillis(), TimeUnit.MILLISECONDS));
        } catch (ExecutionException refused) {
            silent = connection == null;
        } catch (TimeoutException tooSlow) {
            silent = true;
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
            silent = true;
        }
        failed = true;
        return Optional.empty();
    }

    /** Whether some question went unanswered. */
    boolean hasFailed() {
        return failed;
    }

    private Connection connect() throws SQLException {
        Connection open = connection;
        if (open == null) {
            open = end.connector().connect(end.address());
            connection = open;
        }
        return open;
    }

    /** An embedded database is free again when this returns. A silent server is not waited for. */
    @Override
    public void close() {
        Future<Boolean> closing = thread.submit(() -> {
            try (Connection open = connection) {
                return open != null;
            }
        });
        thread.shutdown();
        try {
            closing.get(silent ? 0 : patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException gone) {
            // Nothing was written, so nothing is lost with the connection.
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
        }
    }
}
