package dev.bulkhead.connector.mysql.log;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.mysql.binlog.rows.TableMap;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.LogHandler;
import java.io.IOException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a transaction of the binary log has done so far. Its end may still undo that, or a part of it. */
final class LoggedTransaction implements AutoCloseable {

    /** Some frameworks set one for each row, and their release is not logged. */
    private static final int MOST_SAVEPOINTS = 50_000;

    private final Spool spool;
    private final IdentityHashMap<TableMap, Integer> numbers = new IdentityHashMap<>();
    private final List<TableMap> tables = new ArrayList<>();
    private final Map<String, Long> savepoints = new LinkedHashMap<>();
    private final Map<TablePath, String> doubts = new LinkedHashMap<>();
    private @Nullable String doubtAboutAll;

    LoggedTransaction(Path scratch) {
        this.spool = new Spool(scratch);
    }

    void change(TableMap table, byte[] change) throws IOException {
        if (numbers.putIfAbsent(table, tables.size()) == null) {
            tables.add(table);
        }
        spool.add(requireNonNull(numbers.get(table)), change);
    }

    /** A doubt outlasts a rollback, which does not undo what a statement did to a table without transactions. */
    void doubt(TablePath table, String reason) {
        doubts.putIfAbsent(table, reason);
    }

    void doubtAll(String reason) {
        doubtAboutAll = reason;
    }

    void savepoint(String name) {
        String key = folded(name);
        savepoints.remove(key);
        savepoints.put(key, spool.size());
        if (savepoints.size() > MOST_SAVEPOINTS) {
            savepoints.remove(savepoints.keySet().iterator().next());
        }
    }

    void rollBackTo(String name) {
        Long savepoint = savepoints.get(folded(name));
        if (savepoint == null) {
            tables.forEach(table -> doubt(table.path(), "a transaction went back to a savepoint that is not known"));
        } else {
            spool.cut(savepoint);
        }
    }

    /** The server compares these names without regard to case or accents. */
    private static String folded(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFD)
                .replaceAll("\\p{M}", "")
                .toLowerCase(Locale.ROOT);
    }

    void rollBack() {
        spool.cut(0);
    }

    void rest() throws IOException {
        spool.rest();
    }

    /** Tells the handler all but the commit, and returns false if there was nothing to tell. */
    boolean handOver(String name, Instant committed, LogHandler handler) throws Exception {
        doubts.keySet().removeIf(table -> !handler.follows(table));
        if (spool.size() == 0 && doubts.isEmpty() && doubtAboutAll == null) {
            return false;
        }
        handler.begin(name, committed);
        spool.replay((number, change) -> {
            TableMap table = tables.get(number);
            if (handler.follows(table.path())) {
                handler.change(table.path(), table.layout(), change, 0, change.length);
            }
        });
        for (Map.Entry<TablePath, String> doubt : doubts.entrySet()) {
            handler.doubt(doubt.getKey(), doubt.getValue());
        }
        if (doubtAboutAll != null) {
            handler.doubtAll(doubtAboutAll);
        }
        return true;
    }

    @Override
    public void close() throws IOException {
        spool.close();
    }
}
