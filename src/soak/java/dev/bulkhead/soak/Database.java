package dev.bulkhead.soak;

import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** A server and its one database, which the soak itself reaches without a proxy. */
record Database(Dialect dialect, TestServer server, TestDatabase data) implements Crashable, AutoCloseable {
    /** The job's, at either end. It is no superuser. */
    static final String JOB_USER = "app";

    static final String JOB_ACCOUNT = JOB_USER + "@'127.0.0.1'";

    /** A duplicate or a missing object, in either dialect. */
    private static final Set<String> ALREADY_SO = Set.of(
            "23505", "42701", "42703", "42704", "42710", "42P07", "1050", "1054", "1060", "1062", "1091", "1826");

    static Database start(Dialect dialect) {
        TestServer server = dialect.start();
        return new Database(dialect, server, server.database());
    }

    /** Whether the server was down, or has chosen this session to give way. */
    static boolean passes(Throwable error) {
        if (error instanceof SQLException sql && sql.getSQLState() != null) {
            return sql.getSQLState().matches("(08|57|40).*") || sql.getErrorCode() == 1205;
        }
        return error.getCause() != null && passes(error.getCause());
    }

    /** Whether a statement is refused because its earlier try, whose answer was lost, had worked. */
    static boolean isRepeat(Throwable error) {
        if (error instanceof SQLException sql) {
            return ALREADY_SO.contains(String.valueOf(sql.getSQLState()))
                    || ALREADY_SO.contains(String.valueOf(sql.getErrorCode()));
        }
        return error.getCause() != null && isRepeat(error.getCause());
    }

    /** Runs it, and waits out any crash. */
    void insist(String sql) {
        insist(() -> data.execute(sql), "take " + sql);
    }

    void insist(Runnable work, String purpose) {
        AtomicBoolean tried = new AtomicBoolean();
        Wait.require(Duration.ofMinutes(3), "The server did not " + purpose, () -> {
            try {
                work.run();
                return true;
            } catch (IllegalStateException error) {
                if (tried.getAndSet(true) && isRepeat(error)) {
                    return true;
                } else if (passes(error)) {
                    return false;
                }
                throw error;
            }
        });
    }

    /** Takes the table's exclusive lock right after running the statements, and again after each crash. */
    Sink.Remedy lock(String table, List<String> first) {
        AtomicBoolean released = new AtomicBoolean();
        CompletableFuture<Boolean> taken = new CompletableFuture<>();
        CompletableFuture<Boolean> holder = Wait.beside(() -> {
            first.forEach(this::insist);
            while (!released.get()) {
                try (Connection session = data.connect();
                        Statement statement = session.createStatement()) {
                    session.setAutoCommit(false);
                    statement.execute(dialect.pick("LOCK TABLE " + table, "LOCK TABLES " + table + " WRITE"));
                    taken.complete(true);
                    Wait.until(Duration.ofDays(1), () -> released.get() || !session.isValid(0));
                } catch (SQLException | IllegalStateException error) {
                    if (!passes(error)) {
                        throw error;
                    }
                    Wait.pause(Duration.ofMillis(200));
                }
            }
            return true;
        });
        CompletableFuture.anyOf(taken, holder).orTimeout(3, TimeUnit.MINUTES).join();
        return () -> {
            released.set(true);
            holder.join();
        };
    }

    /** The names of its tables, by its own catalog. */
    Set<String> tables() {
        return new TreeSet<>(data.rows("SELECT table_name FROM information_schema.tables WHERE table_schema = "
                + dialect.pick("'public'", "database()")));
    }

    /** Empty if there is no such table. */
    Optional<Contents> read(String table) {
        try (Connection connection = data.connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT * FROM " + table)) {
            return Optional.of(Contents.of(result));
        } catch (SQLException error) {
            if (Set.of("42P01", "42S02").contains(String.valueOf(error.getSQLState()))) {
                return Optional.empty();
            }
            throw new IllegalStateException(table + " cannot be read", error);
        }
    }

    String urlThrough(Link link) {
        return data.url().replace(":" + server.port() + "/", ":" + link.port() + "/");
    }

    @Override
    public void crash() {
        server.crash();
    }

    @Override
    public void restart() {
        server.start();
    }

    @Override
    public void close() {
        server.close();
    }
}
