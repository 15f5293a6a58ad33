package dev.bulkhead.connector.postgres.sink;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.SchemaSaveMode;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Keeps the sink's foreign keys from tying its tables' fates together. The replica role switches them off where the
 * user may take it; otherwise they are lifted for the run.
 */
final class Links {

    /**
     * How a table's changes get past its keys.
     *
     * @param known the ids of the keys that were considered
     */
    record Passage(boolean asReplica, Set<String> known) {}

    static final String REPLICA_ROLE = "SET LOCAL session_replication_role = replica";
    private static final int NAMED_IN_WARNING = 10;

    private enum Handling {
        BYPASS,
        LIFT,
        KEEP
    }

    private final boolean mayLift;
    private final Warnings warnings;
    private final LiftedKeys lifted;
    private final Map<TablePath, Destination> targets = new ConcurrentHashMap<>();
    private final Set<Link> dropped = ConcurrentHashMap.newKeySet();
    private final Set<Link> bypassed = ConcurrentHashMap.newKeySet();
    private volatile Map<TablePath, List<Link>> inTheWay = Map.of();
    private volatile Set<String> known = Set.of();

    private volatile boolean replicaRole;
    private volatile boolean followed;

    Links(boolean mayLift, Warnings warnings) {
        this.mayLift = mayLift;
        this.warnings = warnings;
        this.lifted = new LiftedKeys(warnings);
    }

    /** Any target may then lose rows. */
    void expectChanges() {
        followed = true;
    }

    /** A key may tie one of this process's targets to one of these. */
    synchronized void share(List<Destination> all) {
        for (Destination destination : all) {
            if (targets.putIfAbsent(destination.target(), destination) == null) {
                // Changes that meet a key then have it considered again.
                known = Set.of();
            }
        }
    }

    /** Finds the keys that are in the way of these existing targets, and says what will be done about them. */
    void read(Connection connection, List<Destination> existing) throws SQLException {
        existing.forEach(destination -> targets.put(destination.target(), destination));
        find(connection);
        announce(
                Handling.LIFT,
                "These foreign keys at the sink are dropped while their tables load, and restored at the end (sink.lift_foreign_keys: false forbids it): ");
        announce(
                Handling.BYPASS,
                "The tables of these foreign keys at the sink load in the replica role, in which ordinary triggers do not fire. The keys are checked at the end: ");
        announce(
                Handling.KEEP,
                "These foreign keys at the sink may not be lifted, so a table fails if it loads before the rows that it refers to: ");
    }

    private synchronized void find(Connection connection) throws SQLException {
        if (targets.isEmpty()) {
            return;
        }
        Set<String> present = Set.copyOf(Sql.strings(connection, "SELECT oid FROM pg_constraint WHERE contype = 'f'"));

        Map<TablePath, List<Link>> found = new HashMap<>();
        for (Link link : present.isEmpty() ? List.<Link>of() : Link.all(connection)) {
            if (targets.containsKey(link.parent())
                    && (followed || targets.containsKey(link.child()) || losesRows(link.parent()))) {
                Stream.of(link.child(), link.parent())
                        .distinct()
                        .forEach(table -> found.computeIfAbsent(table, key -> new ArrayList<>())
                                .add(link));
            }
        }
        if (!found.isEmpty()) {
            replicaRole = Script.attempt(connection, REPLICA_ROLE + "; SET LOCAL session_replication_role = DEFAULT")
                    .isEmpty();
        }
        inTheWay = found;
        known = present;
    }

    private void announce(Handling handling, String text) {
        List<String> labels = inTheWay.values().stream()
                .flatMap(List::stream)
                .filter(link -> handling(link) == handling)
                .map(Link::label)
                .distinct()
                .sorted()
                .toList();
        if (!labels.isEmpty()) {
            int more = labels.size() - NAMED_IN_WARNING;
            warnings.warn(text
                    + labels.stream().limit(NAMED_IN_WARNING).collect(joining(", "))
                    + (more > 0 ? " and " + more + " more." : "."));
        }
    }

    /** No role lets a table be dropped while a key refers to it, or be truncated without the tables that refer to it. */
    private Handling handling(Link link) {
        boolean liftable = mayLift && link.owned();
        if (replicaRole && !isRecreated(link.parent()) && !(liftable && runsCustomSql(link.parent()))) {
            return Handling.BYPASS;
        }
        return liftable ? Handling.LIFT : Handling.KEEP;
    }

    /** Whether the user's SQL runs on it while other tables load. */
    private boolean runsCustomSql(TablePath table) {
        Destination destination = requireNonNull(targets.get(table));
        return destination.runsCustomSql() && destination.jobWideSql().isEmpty();
    }

    private boolean isRecreated(TablePath table) {
        Destination destination = targets.get(table);
        return destination != null
                && !destination.merged()
                && destination.schemaSaveMode() == SchemaSaveMode.RECREATE_SCHEMA;
    }

    private boolean losesRows(TablePath table) {
        return requireNonNull(targets.get(table)).replacesRows();
    }

    /** Refuses to empty a table while a key that stays refers to it: the delete would fail, or cascade. */
    void check(TablePath table) {
        for (Link link : inTheWay.getOrDefault(table, List.of())) {
            if (handling(link) == Handling.KEEP
                    && link.parent().equals(table)
                    && !link.child().equals(table)
                    && (losesRows(table) || (link.cascades() && runsCustomSql(table)))) {
                throw Refusal.ofTable(
                        "its rows cannot be replaced, because the foreign key " + link.label()
                                + " refers to them and may not be lifted",
                        "Load as the owner of both tables with sink.lift_foreign_keys on, or use APPEND_DATA");
            }
            if (followed
                    && handling(link) == Handling.KEEP
                    && link.parent().equals(table)
                    && (link.cascades() || link.follows())) {
                throw Refusal.ofTable(
                        "its changes would cascade through the foreign key " + link.label()
                                + ", which may not be lifted",
                        "Run the job as the owner of both tables with sink.lift_foreign_keys on, or drop that key until the cut-over");
            }
        }
    }

    void unlink(Connection connection, TablePath table) throws SQLException {
        check(table);
        List<Link> links = inTheWay.getOrDefault(table, List.of());
        for (Link link : links) {
            if (handling(link) == Handling.LIFT && !dropped.contains(link)) {
                liftFor(table, connection, link);
            }
        }
        if (links.stream().anyMatch(link -> handling(link) == Handling.BYPASS)) {
            noteLoaded(table);
            Sql.execute(connection, REPLICA_ROLE);
        }
    }

    /** The same, and for keys that have appeared since. {@code locking} takes a lock that keeps more from appearing. */
    void unlinkForChanges(Connection connection, TablePath table, String locking) throws SQLException {
        String keys = "SELECT tgconstraint FROM pg_trigger WHERE tgrelid = " + Pg.regclass(table)
                + " AND tgconstrrelid <> 0 AND tgisinternal";
        while (true) {
            Set<String> considered = known;
            unlink(connection, table);
            if (considered.containsAll(Sql.lastStrings(connection, locking + "; " + keys))) {
                return;
            }
            connection.rollback();
            read(connection, List.of());
        }
    }

    /** For changes that share a transaction, and so cannot lift a key. Nothing if one is still in their way. */
    Optional<Passage> passage(TablePath table) {
        Set<String> considered = known;
        List<Link> links = inTheWay.getOrDefault(table, List.of());
        if (links.stream().anyMatch(link -> handling(link) != Handling.BYPASS && !dropped.contains(link))) {
            return Optional.empty();
        }
        noteLoaded(table);
        return Optional.of(new Passage(links.stream().anyMatch(link -> handling(link) == Handling.BYPASS), considered));
    }

    /** Lifts those that may be of the keys with these ids, since no role lets DDL past them. Commits if there is one. */
    void liftForDdl(Connection connection, TablePath table, List<String> oids) throws SQLException {
        for (Link link : inTheWay.getOrDefault(table, List.of())) {
            if (mayLift && link.owned() && oids.contains(String.valueOf(link.oid()))) {
                lift(connection, link);
            }
        }
    }

    /** Has the table's keys checked at the end, if loading it goes past them. */
    void noteLoaded(TablePath table) {
        inTheWay.getOrDefault(table, List.of()).stream()
                .filter(link -> handling(link) == Handling.BYPASS)
                .forEach(bypassed::add);
    }

    /** The same for every target, whichever process has loaded it. */
    void noteAllLoaded(Connection connection) throws SQLException {
        find(connection);
        inTheWay.keySet().forEach(this::noteLoaded);
    }

    /** A parent that only gains rows can load under the key, so it does not wait for a child that is locked. */
    private void liftFor(TablePath table, Connection connection, Link link) throws SQLException {
        try {
            lift(connection, link);
        } catch (SQLException failure) {
            if (!PgErrors.diagnose(failure).blocked()
                    || link.child().equals(table)
                    || followed
                    || losesRows(table)
                    || runsCustomSql(table)) {
                throw failure;
            }
            connection.rollback();
        }
    }

    private synchronized void lift(Connection connection, Link link) throws SQLException {
        if (!dropped.contains(link)) {
            LiftedKeys.lift(connection, link);
            dropped.add(link);
        }
    }

    /** Restores the lifted keys, and marks the bypassed ones that no longer hold. */
    void restore(Connection connection) throws SQLException {
        if (followed) {
            // A key may have gone with a fresh copy's old table, or been dropped by its owner.
            find(connection);
            bypassed.removeIf(link -> !known.contains(String.valueOf(link.oid())));
        }
        for (Link link : bypassed) {
            if (isViolated(connection, link)) {
                warnings.warn("The foreign key " + link.label()
                        + " no longer holds: some rows refer to rows that are not there.");
                if (mayLift && link.owned()) {
                    // Adding it again is the only way to have the server treat it as not valid.
                    LiftedKeys.lift(connection, link);
                }
            }
        }
        bypassed.clear();
        if (!targets.isEmpty() && lifted.restore(connection, targets.keySet())) {
            dropped.clear();
            find(connection);
        }
    }

    private boolean isViolated(Connection connection, Link link) throws SQLException {
        try {
            return !Sql.strings(connection, link.orphans()).isEmpty();
        } catch (SQLException unreadable) {
            connection.rollback();
            warnings.warn("The foreign key " + link.label() + " could not be checked: " + PgErrors.message(unreadable));
            return false;
        }
    }
}
