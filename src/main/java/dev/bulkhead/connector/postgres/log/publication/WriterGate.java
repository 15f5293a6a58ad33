package dev.bulkhead.connector.postgres.log.publication;

import dev.bulkhead.connector.postgres.server.Errands;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.ChangeLog;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Waits out the transactions that are writing to some tables. What they wrote before a table was published is not in the log,
 * and one that the log has already given may not be visible yet. Either way they keep their locks until they are.
 */
public final class WriterGate implements ChangeLog.Gate {
    private static final String WRITERS = """
            WITH locks AS MATERIALIZED (SELECT * FROM pg_locks WHERE granted)
            SELECT relation, virtualtransaction, pid,
                   (SELECT min(x.transactionid::text::int8) FROM locks x WHERE x.virtualtransaction = l.virtualtransaction
                    AND x.locktype = 'transactionid' AND x.mode = 'ExclusiveLock') AS xid
            FROM locks l
            WHERE locktype = 'relation' AND mode IN ('RowExclusiveLock', 'AccessExclusiveLock') AND relation = ANY (%s)
              AND database = (SELECT oid FROM pg_database WHERE datname = current_database())""";

    /** A prepared transaction has no process. */
    private record Writer(String id, boolean prepared, String description) {}

    private final Errands errands;
    private final Map<Long, List<TablePath>> tablesOf = new HashMap<>();
    private final Map<TablePath, List<Writer>> awaited = new HashMap<>();

    public WriterGate(Errands errands, List<Candidate> tables) throws SQLException {
        this.errands = errands;
        for (Candidate table : tables) {
            for (Heap leaf : table.leaves()) {
                tablesOf.computeIfAbsent(leaf.oid(), first -> new ArrayList<>())
                        .add(table.root().path());
            }
        }
        awaited.putAll(errands.ask(this::writers));
    }

    @Override
    public synchronized Map<TablePath, String> waiting() throws SQLException {
        if (!awaited.isEmpty()) {
            Map<TablePath, List<Writer>> writers = errands.ask(this::writers);
            awaited.replaceAll((table, earlier) -> remaining(earlier, writers.getOrDefault(table, List.of())));
            awaited.values().removeIf(List::isEmpty);
        }
        Map<TablePath, String> waiting = new HashMap<>();
        awaited.forEach((table, writers) -> waiting.put(table, writers.get(0).description()));
        return waiting;
    }

    /** A transaction that has gone may have been prepared, and then has another id. */
    private static List<Writer> remaining(List<Writer> earlier, List<Writer> present) {
        Set<String> before = earlier.stream().map(Writer::id).collect(Collectors.toSet());
        Set<String> now = present.stream().map(Writer::id).collect(Collectors.toSet());
        boolean anyGone = earlier.stream().anyMatch(writer -> !writer.prepared() && !now.contains(writer.id()));
        return present.stream()
                .filter(writer -> before.contains(writer.id()) || (anyGone && writer.prepared()))
                .toList();
    }

    private Map<TablePath, List<Writer>> writers(Connection connection) throws SQLException {
        Map<TablePath, List<Writer>> writers = new HashMap<>();
        Sql.query(connection, WRITERS.formatted(Pg.oids(tablesOf.keySet())), row -> {
            String pid = row.getString("pid");
            String xid = row.getString("xid");
            String transaction = xid == null ? "a transaction" : "transaction " + xid;
            Writer writer = pid == null
                    ? new Writer(transaction, true, "the prepared " + transaction)
                    : new Writer(row.getString("virtualtransaction"), false, transaction + " of process " + pid);
            for (TablePath table : tablesOf.getOrDefault(row.getLong("relation"), List.of())) {
                writers.computeIfAbsent(table, first -> new ArrayList<>()).add(writer);
            }
        });
        return writers;
    }
}
