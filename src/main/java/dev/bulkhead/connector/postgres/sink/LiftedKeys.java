package dev.bulkhead.connector.postgres.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.LiftedKey;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The foreign keys that are dropped for a run. Each is recorded in its own schema, in the transaction that drops it, so
 * that the next run restores it if this one cannot. One that comes back NOT VALID, as when a run stops halfway, stays
 * recorded until a later run can validate it. The record table exists only while it has rows.
 */
final class LiftedKeys {

    private static final String RECORDS = "_bulkhead_lifted_keys";
    private static final int FORMAT_VERSION = 1;
    private static final String VIOLATED = "23503";

    private record Key(
            TablePath table,
            String name,
            TablePath child,
            TablePath parent,
            String definition,
            @Nullable String comment,
            boolean back) {}

    private final Warnings warnings;

    LiftedKeys(Warnings warnings) {
        this.warnings = warnings;
    }

    /** Commits. A key that another process has lifted is left alone, since dropping it again would wait for its table. */
    static void lift(Connection connection, Link link) throws SQLException {
        AdvisoryLocks.await(connection, Pg.quote(link.table().sibling(RECORDS)));
        for (Link present : link.current(connection)) {
            drop(connection, present);
        }
        connection.commit();
    }

    private static void drop(Connection connection, Link link) throws SQLException {
        String records = Pg.quote(link.table().sibling(RECORDS));
        String names = names(link.table(), link.name(), link.child(), link.parent());
        Sql.execute(
                connection,
                Pg.QUALIFY_NAMES + "; CREATE TABLE IF NOT EXISTS " + records + """
                 (format_version int, table_name text, key_name text, child_schema text, child text, parent_schema text, parent text,
                  definition text, comment text, back boolean, PRIMARY KEY (table_name, key_name));
                """ + "INSERT INTO " + records
                        + " AS old SELECT " + FORMAT_VERSION + ", " + names
                        + ", pg_get_constraintdef(oid), obj_description(oid, 'pg_constraint'), false FROM pg_constraint WHERE "
                        + isKey(link.table(), link.name())
                        + " ON CONFLICT (table_name, key_name) DO UPDATE SET back = false, comment = excluded.comment,"
                        + " definition = CASE excluded.definition WHEN old.definition || ' NOT VALID' THEN old.definition"
                        + " ELSE excluded.definition END; ALTER TABLE " + Pg.quote(link.table())
                        + " DROP CONSTRAINT IF EXISTS " + Pg.quote(link.name()));
    }

    /** Restores the keys that concern these tables; others may be another running job's. Returns whether there were any. */
    boolean restore(Connection connection, Set<TablePath> tables) throws SQLException {
        boolean any = false;
        for (TablePath records : recordTables(connection)) {
            for (Key key : read(connection, records)) {
                if (tables.contains(key.child()) || tables.contains(key.parent())) {
                    any = true;
                    restore(connection, records, key);
                }
            }
            Sql.execute(connection, "LOCK " + Pg.quote(records));
            if (read(connection, records).isEmpty()) {
                Script.attempt(connection, "DROP TABLE " + Pg.quote(records));
            }
            connection.commit();
        }
        return any;
    }

    /** As {@link Remodeller#amendLiftedKeys} describes. */
    static void amend(Connection connection, Function<LiftedKey, Optional<LiftedKey>> amendment) throws SQLException {
        for (TablePath records : recordTables(connection)) {
            // Another table's change may concern the same key.
            Sql.execute(connection, "LOCK " + Pg.quote(records) + " IN SHARE ROW EXCLUSIVE MODE");
            for (Key key : read(connection, records)) {
                Optional<LiftedKey> before = LiftedKey.in(key.definition(), key.child(), key.parent());
                Optional<LiftedKey> after = before.flatMap(amendment);
                if (!after.equals(before)) {
                    Sql.execute(connection, "DELETE FROM " + Pg.quote(records) + whereIs(key));
                    if (after.isPresent()) {
                        record(connection, records, key, after.get());
                    }
                }
            }
        }
    }

    private static void record(Connection connection, TablePath records, Key key, LiftedKey names) throws SQLException {
        TablePath table = key.table().equals(key.child()) ? names.child() : key.table();
        String home = Pg.quote(table.sibling(RECORDS));
        if (!table.schema().equals(records.schema())) {
            Sql.execute(
                    connection,
                    "CREATE TABLE IF NOT EXISTS " + home + " (LIKE " + Pg.quote(records) + " INCLUDING ALL)");
        }
        Sql.execute(
                connection,
                "INSERT INTO " + home + " VALUES (" + FORMAT_VERSION + ", "
                        + names(table, key.name(), names.child(), names.parent()) + ", "
                        + Pg.literal(names.into(key.definition(), Pg.NAMES)) + ", "
                        + (key.comment() == null ? "NULL" : Pg.literal(key.comment())) + ", " + key.back() + ")");
    }

    private static String names(TablePath table, String key, TablePath child, TablePath parent) {
        return Stream.of(table.table(), key, child.schema(), child.table(), parent.schema(), parent.table())
                .map(Pg::literal)
                .collect(joining(", "));
    }

    private static String whereIs(Key key) {
        return " WHERE table_name = " + Pg.literal(key.table().table()) + " AND key_name = " + Pg.literal(key.name());
    }

    private static List<TablePath> recordTables(Connection connection) throws SQLException {
        return Sql.strings(
                        connection,
                        "SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relname = '"
                                + RECORDS + "' AND has_table_privilege(c.oid, 'DELETE')")
                .stream()
                .map(schema -> new TablePath(schema, RECORDS))
                .toList();
    }

    private static List<Key> read(Connection connection, TablePath records) throws SQLException {
        List<Key> keys = new ArrayList<>();
        Sql.query(connection, "TABLE " + Pg.quote(records), row -> {
            if (row.getInt("format_version") > FORMAT_VERSION) {
                throw new Refusal(
                        Scope.FATAL,
                        records + " was written by a newer Bulkhead",
                        "Run the job with that version, which will restore the foreign keys recorded there");
            }
            keys.add(new Key(
                    records.sibling(row.getString("table_name")),
                    row.getString("key_name"),
                    new TablePath(row.getString("child_schema"), row.getString("child")),
                    new TablePath(row.getString("parent_schema"), row.getString("parent")),
                    row.getString("definition"),
                    row.getString("comment"),
                    row.getBoolean("back")));
        });
        return keys;
    }

    private void restore(Connection connection, TablePath records, Key key) throws SQLException {
        String add = "ALTER TABLE " + Pg.quote(key.table()) + " ADD CONSTRAINT " + Pg.quote(key.name()) + " "
                + key.definition();
        try {
            // A table that was recreated has the source's key of that name already.
            List<String> validated = Sql.strings(
                    connection,
                    "SELECT convalidated FROM pg_constraint WHERE conrelid = to_regclass("
                            + Pg.literal(Pg.quote(key.table())) + ") AND conname = " + Pg.literal(key.name()));
            boolean settled;
            if (!validated.isEmpty()) {
                settled =
                        validated.contains("t") || key.definition().endsWith(" NOT VALID") || validate(connection, key);
            } else {
                // One that was back and is gone again has been dropped by the user.
                settled = key.back() || putBack(connection, key, add);
            }
            Sql.execute(
                    connection,
                    (settled ? "DELETE FROM " + Pg.quote(records) : "UPDATE " + Pg.quote(records) + " SET back = true")
                            + whereIs(key));
            connection.commit();
        } catch (SQLException refused) {
            connection.rollback();
            warnings.warn("The foreign key " + key.name() + " on " + key.table() + " is not restored yet ("
                    + PgErrors.message(refused) + "). It stays recorded in " + records
                    + ", and the next run tries again: " + add);
        }
    }

    private boolean putBack(Connection connection, Key key, String add) throws SQLException {
        boolean valid = addEvenIfViolated(connection, add, key.name() + " on " + key.table(), warnings);
        if (key.comment() != null) {
            Sql.execute(
                    connection,
                    "COMMENT ON CONSTRAINT " + Pg.quote(key.name()) + " ON " + Pg.quote(key.table()) + " IS "
                            + Pg.literal(key.comment()));
        }
        return valid;
    }

    private boolean validate(Connection connection, Key key) throws SQLException {
        try {
            Sql.execute(
                    connection,
                    "ALTER TABLE " + Pg.quote(key.table()) + " VALIDATE CONSTRAINT " + Pg.quote(key.name()));
            warnings.warn("The foreign key " + key.name() + " on " + key.table() + " holds again, and is validated.");
            return true;
        } catch (SQLException failure) {
            if (!PgErrors.state(failure).equals(VIOLATED)) {
                throw failure;
            }
            connection.rollback();
            return false;
        }
    }

    /** Adds a foreign key, and says whether it holds. If not, it is NOT VALID, with a warning. Starts a transaction anew. */
    static boolean addEvenIfViolated(Connection connection, String add, String label, Warnings warnings)
            throws SQLException {
        String patiently = "SET LOCAL lock_timeout = '30s'; ";
        try {
            Sql.execute(connection, patiently + add);
            return true;
        } catch (SQLException failure) {
            if (!PgErrors.state(failure).equals(VIOLATED)) {
                throw failure;
            }
            connection.rollback();
            Sql.execute(connection, patiently + add + " NOT VALID");
            warnings.warn("The foreign key " + label + " is NOT VALID at the sink: "
                    + warnings.quote(PgErrors.message(failure)) + " Mend the rows, then VALIDATE CONSTRAINT.");
            return false;
        }
    }

    private static String isKey(TablePath table, String name) {
        return "conrelid = " + Pg.regclass(table) + " AND conname = " + Pg.literal(name);
    }
}
