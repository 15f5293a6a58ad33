package dev.bulkhead.connector.mysql.log;

import dev.bulkhead.connector.mysql.binlog.BinlogEvent;
import dev.bulkhead.connector.mysql.binlog.Wire;
import dev.bulkhead.connector.mysql.binlog.rows.RowChange;
import dev.bulkhead.connector.mysql.binlog.rows.RowsEvent;
import dev.bulkhead.connector.mysql.binlog.rows.TableMap;
import dev.bulkhead.connector.mysql.log.ddl.Effect;
import dev.bulkhead.connector.mysql.log.ddl.LoggedStatement;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.LogHandler;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the events that lie within a transaction into it. What it does not understand becomes a doubt. */
final class TransactionReader {

    private static final int MOST_TABLE_MAPS = 20_000;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Mapped(byte[] event, TableMap table) {}

    private final Publication publication;
    private final LogHandler handler;
    private final Map<Long, Mapped> maps = new HashMap<>();
    private final Map<TablePath, TableMap> latest = new HashMap<>();

    TransactionReader(Publication publication, LogHandler handler) {
        this.publication = publication;
        this.handler = handler;
    }

    /** Called between transactions. A server numbers a table anew whenever it opens it. */
    void tidy() {
        if (maps.size() > MOST_TABLE_MAPS) {
            maps.clear();
            latest.keySet().removeIf(table -> !handler.follows(table));
        }
    }

    void map(BinlogEvent event) {
        long id = TableMap.idIn(event);
        Mapped known = maps.get(id);
        if (known == null || !Arrays.equals(known.event(), event.body())) {
            TableMap table = TableMap.parse(event, publication::spell);
            table = latest.merge(
                    table.path(), table, (old, fresh) -> Arrays.equals(old.layout(), fresh.layout()) ? old : fresh);
            maps.put(id, new Mapped(event.body(), table));
        }
    }

    /** With {@code all}, it also keeps the rows of tables that are not followed yet. */
    void rows(BinlogEvent event, LoggedTransaction transaction, boolean all) throws IOException {
        Mapped mapped = maps.get(TableMap.idIn(event));
        if (mapped == null) {
            transaction.doubtAll("the binlog has rows without naming their table");
            return;
        }
        TableMap table = mapped.table();
        boolean wanted = all || handler.follows(table.path());
        List<Cascades.Trigger> triggers = publication.cascades().from(table.path());
        if (!wanted && triggers.isEmpty()) {
            return;
        }
        if (!event.whole()) {
            doubt(transaction, table.path(), "a change to it takes more than " + (Batch.MAX_ROW_BYTES >> 20) + " MB");
            return;
        }
        try {
            RowsEvent rows = RowsEvent.parse(event, table);
            ByteBuffer in = rows.rows();
            while (in.hasRemaining()) {
                int start = in.position();
                RowChange change = rows.shape().next(in);
                if (in.position() == start) {
                    throw new IllegalArgumentException("has rows without columns");
                }
                if (wanted) {
                    transaction.change(table, rows.shape().encode(Wire.behind(in), start, in.position()));
                }
                for (Cascades.Trigger trigger : triggers) {
                    if (rows.checksKeys() && trigger.isPulledBy(change)) {
                        trigger.tables().forEach(child -> transaction.doubt(child, trigger.reason()));
                    }
                }
            }
        } catch (IllegalArgumentException | BufferUnderflowException | IndexOutOfBoundsException unreadable) {
            doubt(transaction, table.path(), "the binlog has a change to it that is too large or not understood");
        }
    }

    /** Takes a statement that neither starts nor ends a transaction. */
    void statement(LoggedStatement statement, Effect effect, LoggedTransaction transaction)
            throws IOException, SQLException {
        if (effect instanceof Effect.Savepoint savepoint) {
            transaction.savepoint(savepoint.name());
        } else if (effect instanceof Effect.RollbackTo rollback) {
            transaction.rollBackTo(rollback.name());
        } else if (effect instanceof Effect.Harmless harmless) {
            harmless.tables().forEach(publication::noteRedefinition);
        } else if (effect instanceof Effect.Truncation truncation) {
            add(transaction, truncation.table(), new byte[] {RowChange.TRUNCATE});
        } else if (effect instanceof Effect.Alteration alteration) {
            publication.noteRedefinition(alteration.table());
            add(transaction, alteration.table(), statement.encode());
        } else {
            suspect(effect, transaction);
            if (!statement.legible()) {
                publication
                        .matching(path -> !LoggedStatement.isAscii(path.toString()))
                        .forEach(path -> redefine(transaction, path, "a statement that is not in UTF-8 may name it"));
            }
        }
    }

    private void add(LoggedTransaction transaction, TablePath table, byte[] change) throws IOException {
        TablePath path = publication.spell(table);
        if (handler.follows(path)) {
            transaction.change(latest.getOrDefault(path, new TableMap(path, new byte[0], List.of())), change);
        }
    }

    private void suspect(Effect effect, LoggedTransaction transaction) throws SQLException {
        if (effect instanceof Effect.Redefinition change) {
            change.moves().forEach(publication.renames()::note);
            change.tables().forEach(table -> redefine(transaction, table, change.what() + " was run on it"));
        } else if (effect instanceof Effect.DatabaseDrop drop) {
            publication.in(drop.database()).forEach(table -> redefine(transaction, table, "its database was dropped"));
        } else if (effect instanceof Effect.Write write) {
            for (TablePath table : publication.reachedThrough(write.names())) {
                doubt(transaction, table, "a session logged a statement that may have changed it, instead of its rows");
            }
        }
    }

    private void redefine(LoggedTransaction transaction, TablePath table, String reason) {
        publication.noteRedefinition(table);
        transaction.doubt(publication.spell(table), reason);
    }

    private void doubt(LoggedTransaction transaction, TablePath table, String reason) {
        transaction.doubt(table, reason);
        for (Cascades.Trigger trigger : publication.cascades().from(table)) {
            trigger.tables().forEach(child -> transaction.doubt(child, trigger.reason()));
        }
    }
}
