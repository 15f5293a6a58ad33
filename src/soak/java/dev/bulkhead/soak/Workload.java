package dev.bulkhead.soak;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** The application: two writers that follow their scripts at a steady pace, and wait out the source's crashes. */
final class Workload implements AutoCloseable {
    private static final int WRITERS = 2;

    private final Database source;
    private final Duration pause;
    private final List<Script> scripts = new ArrayList<>();
    private final List<CompletableFuture<?>> writers = new ArrayList<>();
    private final AtomicInteger transactions = new AtomicInteger();
    private final AtomicInteger upheavals = new AtomicInteger();
    private final Set<String> upheaved = ConcurrentHashMap.newKeySet();
    private volatile boolean stopped;

    /** Creates and fills the tables. */
    Workload(Database source, Settings settings, List<SourceTable> tables) {
        this.source = source;
        this.pause = Duration.ofSeconds(WRITERS).dividedBy(settings.rate());
        Random seeds = new Random(settings.seed());
        List<SourceTable> written = tables.stream().filter(SourceTable::written).toList();
        for (int writer = 0; writer < WRITERS; writer++) {
            int own = writer;
            scripts.add(new Script(
                    IntStream.range(0, written.size())
                            .filter(index -> index % WRITERS == own)
                            .mapToObj(written::get)
                            .toList(),
                    source.dialect(),
                    seeds.nextLong()));
        }
        List<SourceTable> others =
                tables.stream().filter(table -> !table.written()).toList();
        load(new Script(others, source.dialect(), seeds.nextLong()));
        scripts.forEach(this::load);
    }

    private void load(Script script) {
        try (Connection connection = source.data().connect();
                Statement statement = connection.createStatement()) {
            for (String sql : script.opening()) {
                statement.execute(sql);
            }
        } catch (SQLException refused) {
            throw new IllegalStateException(refused);
        }
    }

    void start() {
        scripts.forEach(script -> writers.add(Wait.beside(() -> follow(script))));
    }

    /** Returns once nothing more is written. Throws if a writer has failed. */
    void finish() {
        stopped = true;
        writers.forEach(writer -> writer.orTimeout(2, TimeUnit.MINUTES).join());
    }

    /** The tables that it has created, altered or truncated while the job ran. */
    Set<String> upheaved() {
        return upheaved;
    }

    String figures() {
        return transactions + " transactions, and " + upheavals + " schema changes, truncations and new tables";
    }

    private Script follow(Script script) throws SQLException {
        while (!stopped) {
            try (Connection connection = source.data().connect()) {
                connection.setAutoCommit(false);
                while (!stopped) {
                    Wait.pause(pause);
                    perform(script.next(), connection);
                }
            } catch (SQLException | IllegalStateException error) {
                if (!Database.passes(error)) {
                    throw error;
                }
                Wait.pause(Duration.ofMillis(200));
            }
        }
        return script;
    }

    /** Changes that meet a crash are given up, since the source is right either way. Later statements rely on an upheaval. */
    private void perform(Script.Transaction transaction, Connection connection) throws SQLException {
        if (transaction.upheaved().isPresent()) {
            upheaved.add(transaction.upheaved().get());
            transaction.statements().forEach(source::insist);
            upheavals.incrementAndGet();
            return;
        }
        try (Statement statement = connection.createStatement()) {
            for (String sql : transaction.statements()) {
                statement.execute(sql);
            }
        }
        if (transaction.undone()) {
            connection.rollback();
        } else {
            connection.commit();
            transactions.incrementAndGet();
        }
    }

    @Override
    public void close() {
        stopped = true;
    }
}
