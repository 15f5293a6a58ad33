package dev.bulkhead.connector.postgres.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.postgres.PostgresCase;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.testing.Unchecked;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PostgresSeamTest extends LogCase {
    @Test
    void theGateWaitsForAWriterFromBeforeTheTableWasPublishedAndForNoOther() throws Exception {
        source.execute("""
                CREATE TABLE t (id int PRIMARY KEY) PARTITION BY LIST (id); CREATE TABLE part PARTITION OF t DEFAULT;
                CREATE TABLE calm (id int PRIMARY KEY)""");
        tap.start();
        try (Connection early = open(source, "INSERT INTO t VALUES (1)")) {
            tap.select("t", "calm").publish();
            ChangeLog.Gate gate = tap.log.gate(Set.of(LogTap.path("t"), LogTap.path("calm")));
            String process = Sql.strings(early, "SELECT pg_backend_pid()").get(0);
            assertThat(gate.waiting()).containsOnlyKeys(LogTap.path("t"));
            assertThat(gate.waiting().get(LogTap.path("t"))).matches("transaction \\d+ of process " + process);

            try (Connection late = open(source, "INSERT INTO t VALUES (3)")) {
                Sql.execute(early, "INSERT INTO t VALUES (2)");
                early.commit();
                soon().until(gate::waiting, Map::isEmpty);
                Copied copied = copy("t");
                late.commit();

                assertThat(copied.rows()).containsExactly("1", "2");
                assertThat(rowsAfter(copied, "t")).containsExactly("1", "2", "3");
            }
        }
    }

    @Test
    void tablesThatJoinUnderLoadGetEveryRowOnce() throws Exception {
        List<String> tables = List.of("a", "b", "c", "d", "e");
        tables.forEach(table ->
                source.execute("CREATE TABLE %1$s (id int); ALTER TABLE %1$s REPLICA IDENTITY FULL".formatted(table)));
        tap.start();
        AtomicBoolean over = new AtomicBoolean();
        AtomicInteger ids = new AtomicInteger();
        List<CompletableFuture<Boolean>> writers = IntStream.range(0, 3)
                .mapToObj(writer -> CompletableFuture.supplyAsync(
                        () -> Unchecked.get(() -> write(tables, ids, over)), work -> new Thread(work).start()))
                .toList();
        List<Copied> copies = new ArrayList<>();
        try {
            for (String table : tables) {
                int before = ids.get();
                soon().until(() -> ids.get() > before + 100);
                tap.select(tables.subList(0, copies.size() + 1).toArray(String[]::new))
                        .publish();
                soon().until(tap.log.gate(Set.of(LogTap.path(table)))::waiting, Map::isEmpty);
                copies.add(copy(table));
            }
        } finally {
            over.set(true);
            writers.forEach(CompletableFuture::join);
        }

        for (String table : tables) {
            assertThat(rowsAfter(copies.get(tables.indexOf(table)), table).stream()
                            .sorted())
                    .containsExactlyElementsOf(
                            source.rows("TABLE " + table).stream().sorted().toList());
        }
    }

    private boolean write(List<String> tables, AtomicInteger ids, AtomicBoolean over) throws Exception {
        try (Connection session = open(source, "SET synchronous_commit = off")) {
            while (!over.get()) {
                for (String table : tables) {
                    Sql.execute(
                            session, "SAVEPOINT s; INSERT INTO " + table + " VALUES (" + ids.incrementAndGet() + ")");
                }
                session.commit();
            }
        }
        return true;
    }

    @Test
    void closingOneSnapshotLeavesAnotherAlone() throws Exception {
        PostgresCase.fill(source, 3, "t");
        tap.select("t").begin();
        try (Source first = tap.log.snapshot();
                TableReader reader = LogTap.open(first, "t")) {
            assertThat(tap.copy("t")).hasSize(3);

            assertThat(LogTap.rows(reader)).hasSize(3);
        }
    }

    private record Copied(List<String> rows, Position seam) {}

    private Copied copy(String table) throws Exception {
        try (Source snapshot = tap.log.snapshot();
                TableReader reader = LogTap.open(snapshot, table)) {
            Position seam = tap.log.position(reader.seam().text());
            return new Copied(LogTap.rows(reader), seam);
        }
    }

    private List<String> rowsAfter(Copied copied, String table) throws Exception {
        tap.catchUp();
        tap.events.removeIf(event ->
                event.table().equals(LogTap.path(table)) && copied.seam().holds(event.transaction()));
        List<String> rows = new ArrayList<>(copied.rows());
        tap.steps(table).forEach(step -> rows.add(step.replace("INSERT ", "")));
        return rows;
    }
}
