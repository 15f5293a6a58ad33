package dev.bulkhead.connector.postgres.sink;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.ChangePlan;
import dev.bulkhead.connector.sql.dialect.Dictation;
import dev.bulkhead.connector.sql.dialect.ExistingTable;
import dev.bulkhead.connector.sql.dialect.OwnValues;
import dev.bulkhead.connector.sql.dialect.RowEditor;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** A target that is already there. */
final class PgExistingTable implements ExistingTable {

    /** Up to this size, rows are deleted: readers are then neither blocked nor shown an empty table. */
    private static final long DELETED_BYTES = 16 << 20;

    /**
     * What the catalog says of it.
     *
     * @param passive whether it has neither triggers nor rules
     * @param arbiters the sets of columns that {@code ON CONFLICT} can name
     * @param indexed the first column of each index that finds all rows by equality
     * @param plainTypes each column's type without its domains and limits
     * @param alwaysGenerated identity columns that accept a value only in an insert that insists
     * @param sequences the sequence behind each column that has one
     */
    record Facts(
            TablePath path,
            boolean partitioned,
            boolean passive,
            boolean canStage,
            boolean allowsTemporary,
            List<TargetColumn> columns,
            List<String> primaryKey,
            List<Set<String>> arbiters,
            Set<String> indexed,
            Map<String, String> plainTypes,
            Set<String> alwaysGenerated,
            Map<String, String> sequences) {}

    private final Facts facts;
    private final Links links;

    PgExistingTable(Facts facts, Links links) {
        this.facts = facts;
        this.links = links;
    }

    @Override
    public List<TargetColumn> columns() {
        return facts.columns();
    }

    @Override
    public List<String> primaryKey() {
        return facts.primaryKey();
    }

    @Override
    public boolean acceptsChunks() {
        return facts.canStage();
    }

    Set<String> alwaysGenerated() {
        return facts.alwaysGenerated();
    }

    boolean hasArbiter(List<String> key) {
        return facts.arbiters().contains(Set.copyOf(key));
    }

    /** How a statement names it, leaving out the tables that inherit from it. */
    String from() {
        return (facts.partitioned() ? "" : "ONLY ") + Pg.quote(facts.path());
    }

    String plainType(TargetColumn column) {
        return requireNonNull(facts.plainTypes().get(column.name()));
    }

    boolean allowsTemporary() {
        return facts.allowsTemporary();
    }

    /** Creates an empty table, for this transaction, that has some of its columns under the given names. */
    void createTemporary(Connection connection, TablePath temporary, List<String> columns, List<String> names)
            throws SQLException {
        Sql.execute(
                connection,
                "CREATE TEMP TABLE " + Pg.quote(temporary) + Pg.columnList(names) + " ON COMMIT DROP AS SELECT "
                        + Pg.NAMES.list(columns) + " FROM " + from() + " WITH NO DATA");
    }

    String insertInto(List<String> columns) {
        return "INSERT INTO " + Pg.quote(facts.path()) + Pg.columnList(columns) + " OVERRIDING SYSTEM VALUE";
    }

    String insertFrom(TablePath source, List<String> columns) {
        return insertInto(columns) + " SELECT " + Pg.NAMES.list(columns) + " FROM " + Pg.quote(source);
    }

    @Override
    public boolean hasIndexOn(List<String> columns) {
        return !Collections.disjoint(facts.indexed(), columns);
    }

    @Override
    public boolean isUniqueOn(List<String> columns) {
        return facts.arbiters().stream().anyMatch(columns::containsAll);
    }

    @Override
    public RowEditor editor(Connection connection, ChangePlan plan) {
        return new PgEditor(connection, plan, this);
    }

    @Override
    public Optional<Dictation> dictation(ChangePlan plan) {
        return facts.passive() && !facts.partitioned()
                ? links.passage(facts.path()).map(passage -> new PgDictation(plan, this, passage))
                : Optional.empty();
    }

    @Override
    public void check(Connection connection, boolean deletes) throws SQLException {
        List<String> needed = deletes ? List.of("SELECT", "INSERT", "DELETE") : List.of("SELECT", "INSERT");
        String table = Pg.regclass(facts.path());
        List<String> missing = Sql.strings(
                connection,
                "SELECT p FROM unnest(" + Pg.texts(needed)
                        + ") p WHERE NOT CASE p WHEN 'DELETE' THEN has_table_privilege(" + table
                        + ", p) ELSE has_any_column_privilege(" + table + ", p) END");
        if (!missing.isEmpty()) {
            throw Refusal.ofTable(
                            "this user lacks " + String.join(" and ", missing) + " on the target " + facts.path(),
                            "Grant SELECT, INSERT, UPDATE and DELETE on it")
                    .showing(Evidence.of(Cause.NO_PRIVILEGE));
        }
        links.check(facts.path());
    }

    @Override
    public void checkUpsert(Connection connection, List<String> key, List<String> written) throws SQLException {
        List<String> unknown = columns().stream()
                .filter(column -> !column.computed())
                .map(TargetColumn::name)
                .filter(name -> primaryKey().contains(name) && !written.contains(name))
                .toList();
        if (!unknown.isEmpty() && primaryKey().containsAll(key) && !hasArbiter(key)) {
            throw Refusal.ofTable(
                    "the target's key also has " + String.join(", ", unknown)
                            + ", which the source lacks, so one row could overwrite several",
                    "Supply the missing columns in a query, or replace the rows with DROP_DATA");
        }
        String lacking =
                "SELECT 'TEMPORARY on the database' WHERE NOT has_database_privilege(current_database(), 'TEMP')"
                        + " UNION ALL SELECT 'UPDATE on the table' WHERE " + !key.containsAll(written)
                        + " AND NOT has_any_column_privilege(" + Pg.regclass(facts.path()) + ", 'UPDATE')";
        String missing = String.join(" and ", Sql.strings(connection, lacking));
        if (!missing.isEmpty()) {
            throw Refusal.ofTable(
                            "to update the rows of " + facts.path() + ", this user needs " + missing,
                            "Grant that, or replace the rows with DROP_DATA")
                    .showing(Evidence.of(Cause.NO_PRIVILEGE));
        }
    }

    /** In the simple protocol, the driver's limit on rows does not reach the server. */
    @Override
    public String firstRowQuery(String quotedName) {
        return "SELECT 1 FROM " + from() + " LIMIT 1";
    }

    @Override
    public void unlink(Connection connection) throws SQLException {
        links.unlink(connection, facts.path());
        Sql.execute(connection, lock());
    }

    /** Values that traded places under a deferred constraint at the source need the same leave here. */
    @Override
    public void beginChanges(Connection connection) throws SQLException {
        links.unlinkForChanges(connection, facts.path(), lock() + "; SET CONSTRAINTS ALL DEFERRED");
    }

    /** A locked target is found out at once, rather than after the wait that other statements get. */
    private String lock() {
        return "LOCK " + from() + " IN ROW EXCLUSIVE MODE NOWAIT";
    }

    @Override
    public void clear(Connection connection) throws SQLException {
        String table = Pg.regclass(facts.path());
        String tree = "(SELECT " + table + " AS relid UNION SELECT relid FROM pg_partition_tree(" + table + ")) tree";
        boolean truncates = !Sql.strings(
                        connection,
                        // Only a large table pays for the search through all constraints.
                        "SELECT 1 FROM " + tree + " WHERE (SELECT sum(pg_table_size(relid)) FROM " + tree + ") > "
                                + DELETED_BYTES
                                + " HAVING NOT bool_or(relid IN (SELECT confrelid FROM pg_constraint UNION ALL SELECT conrelid FROM pg_constraint WHERE condeferrable))"
                                + " AND has_table_privilege(" + table + ", 'TRUNCATE')")
                .isEmpty();
        Sql.execute(connection, (truncates ? "TRUNCATE " : "DELETE FROM ") + from());
    }

    @Override
    public OwnValues.Stash clearKeeping(Connection connection, OwnValues values) throws SQLException {
        return PgStash.clearing(connection, this, values);
    }

    @Override
    public void createStaging(Connection connection, TablePath staging, List<String> columns) throws SQLException {
        Sql.execute(
                connection,
                "CREATE TABLE " + Pg.quote(staging) + " " + PgDesign.UNVACUUMED + " AS SELECT " + Pg.NAMES.list(columns)
                        + " FROM " + from() + " WITH NO DATA");
    }

    @Override
    public void moveIn(Connection connection, TablePath staging, List<String> columns) throws SQLException {
        Sql.execute(connection, insertFrom(staging, columns));
    }

    @Override
    public void settle(Connection connection) throws SQLException {
        Sql.execute(connection, "ANALYZE (SKIP_LOCKED) " + Pg.quote(facts.path()));
        advanceCounters(connection, Map.of());
    }

    @Override
    public void catchUp(Connection connection) throws SQLException {
        links.noteLoaded(facts.path());
        advanceCounters(connection, Map.of());
    }

    @Override
    public void advanceCounters(Connection connection, Map<String, Long> handedOut) throws SQLException {
        if (!facts.sequences().isEmpty()) {
            connection.commit();
            Sql.execute(
                    connection,
                    facts.sequences().entrySet().stream()
                            .map(column -> Sequences.advance(
                                    Pg.literal(column.getValue()) + "::regclass",
                                    facts.path(),
                                    column.getKey(),
                                    handedOut.containsKey(column.getKey())
                                            ? OptionalLong.of(handedOut.get(column.getKey()))
                                            : OptionalLong.empty()))
                            .collect(joining("; ")));
        }
    }
}
