package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.SchemaSaveMode;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.Warnings;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The tables that unfinished loads fill. Each is recorded before it is created, so that none is ever lost sight of. */
final class Leftovers {
    private static final String KIND = "sinkwork";

    /**
     * A load's table.
     *
     * @param first whether it is to become a target whose name was free
     * @param contents known from just before it gets that name, where the renaming commits ahead of the arrival
     */
    record Leftover(TablePath source, TablePath work, TablePath target, boolean first, Optional<Contents> contents) {
        Leftover(TablePath source, TablePath work, TablePath target, boolean first) {
            this(source, work, target, first, Optional.empty());
        }

        Leftover holding(Optional<Contents> newContents) {
            return new Leftover(source, work, target, first, newContents);
        }

        boolean isStaged() {
            return !work.equals(target);
        }

        Note note() {
            return new Note(Note.Key.of(KIND, source, 0), Json.ascii(json -> {
                Json.writePath(source, json);
                json.writeStringField("target_schema", target.schema());
                json.writeStringField("target_table", target.table());
                json.writeBooleanField("staged", isStaged());
                json.writeBooleanField("first", first);
                json.writeStringField("work_table", work.table());
                if (contents.isPresent()) {
                    Json.writeObject("contents", contents.get(), Contents::write, json);
                }
            }));
        }
    }

    private final ConnectionPool pool;
    private final SinkDialect dialect;
    private final SqlJournal journal;
    private final Map<TablePath, Leftover> known = new ConcurrentHashMap<>();
    private volatile boolean followed;

    Leftovers(ConnectionPool pool, SinkDialect dialect, SqlJournal journal) {
        this.pool = pool;
        this.dialect = dialect;
        this.journal = journal;
    }

    void expectChanges() {
        followed = true;
    }

    /** Whose load creates the target: its one table's, or that of all the tables that it merges. */
    static TablePath creatorOf(Destination destination) {
        return destination.merged()
                ? destination
                        .target()
                        .sibling("_bulkhead merged " + destination.target().table())
                : destination.source();
    }

    TablePath stagingFor(TablePath source, TablePath target) {
        return target.sibling(stagingName(source, target, journal.distinction()));
    }

    private String stagingName(TablePath source, TablePath target, String distinction) {
        return dialect.identifiers().internal(source + "\n" + target + distinction);
    }

    /** A target that was being filled under its own name is never spared: it would pass for one of the user's. */
    void sweep(Set<TablePath> spared, Warnings warnings) throws SQLException, IOException {
        for (Note note : journal.read(Note.Span.all(KIND))) {
            Leftover leftover = read(note);
            boolean staged = leftover.isStaged();
            known.put(leftover.source(), leftover);
            pool.transact(connection -> dialect.mendSwap(connection, leftover.target()));
            try {
                if (!staged || !spared.contains(leftover.source())) {
                    discard(leftover.source());
                }
            } catch (SQLException kept) {
                if (!staged) {
                    throw kept;
                }
                warnings.warn(
                        "The staging table " + leftover.work() + " could not be dropped. The next run tries again.");
            }
        }
    }

    /** Finds out what other processes have set aside for these tables, none of which this one is preparing. */
    void learn(List<TablePath> sources) throws SQLException, IOException {
        Map<TablePath, Leftover> recorded = new HashMap<>();
        for (Note note : journal.read(sources.size() == 1 ? Note.Span.of(KIND, sources.get(0)) : Note.Span.all(KIND))) {
            Leftover leftover = read(note);
            recorded.put(leftover.source(), leftover);
        }
        sources.forEach(source -> known.compute(source, (same, earlier) -> recorded.get(source)));
    }

    private Leftover read(Note note) throws IOException {
        Json.Tree json = Json.read(note.body());
        TablePath target = new TablePath(
                json.get("target_schema").text(), json.get("target_table").text());
        String staging =
                json.find("work_table").map(Json.Tree::text).orElseGet(() -> stagingName(json.path(), target, ""));
        return new Leftover(
                json.path(),
                json.get("staged").isTrue() ? target.sibling(staging) : target,
                target,
                json.get("first").isTrue(),
                json.find("contents").map(Contents::read));
    }

    Optional<Leftover> of(TablePath source) {
        return Optional.ofNullable(known.get(source));
    }

    /** Records the table, commits, and clears its name. */
    void intend(Connection connection, Leftover leftover) throws SQLException {
        known.put(leftover.source(), leftover);
        journal.commit(connection, Step.INTEND, Edit.replacing(leftover.note()));
        if (leftover.isStaged()) {
            dialect.drop(connection, leftover.work());
        }
    }

    /**
     * Records what a table holds that is about to take a free name, and commits. A batch run needs no such record, since it
     * resumes the load.
     */
    void announce(Connection connection, TablePath source, long rows) throws SQLException {
        Leftover leftover = known.get(source);
        if (followed
                && leftover != null
                && leftover.first()
                && leftover.isStaged()
                && leftover.contents().isEmpty()) {
            rewrite(connection, leftover.holding(Optional.of(Contents.of(dialect, connection, leftover.work(), rows))));
        }
    }

    private void rewrite(Connection connection, Leftover leftover) throws SQLException {
        journal.commit(connection, Step.INTEND, Edit.replacing(leftover.note()));
        known.put(leftover.source(), leftover);
    }

    private boolean isInPlace(Connection connection, Leftover leftover) throws SQLException {
        return leftover.contents().isPresent()
                && !dialect.exists(connection, leftover.work())
                && dialect.exists(connection, leftover.target());
    }

    /** Drops a target that has got its name but has not arrived, if it is as it was left. Says whether to look at it again. */
    boolean withdraw(Destination destination) throws SQLException, IOException {
        TablePath source = destination.source();
        SchemaSaveMode mode = destination.schemaSaveMode();
        boolean creates = mode != SchemaSaveMode.ERROR_WHEN_SCHEMA_NOT_EXIST && mode != SchemaSaveMode.IGNORE;
        if (!creates
                || destination.merged()
                || of(source).flatMap(Leftover::contents).isEmpty()) {
            return false;
        }
        // An arrival whose answer was lost may have committed.
        learn(List.of(source));
        Leftover leftover = known.get(source);
        if (leftover != null && leftover.target().equals(destination.target())) {
            pool.transact(connection -> {
                if (isInPlace(connection, leftover)
                        && leftover.contents().orElseThrow().areThoseOf(dialect, connection, leftover.target())) {
                    drop(connection, leftover.target());
                }
                discard(connection, source);
            });
        }
        return true;
    }

    /** What forgets the table, in the transaction that records it as the target. */
    Edit struckOff(TablePath source) {
        return known.containsKey(source) ? Edit.removing(Note.Span.of(KIND, source)) : Edit.NONE;
    }

    /** Keeps this process from dropping the table. */
    void release(TablePath source) {
        known.remove(source);
    }

    /** A table that has become the target stays, with its record, for the next copy to {@link #withdraw}. */
    void discard(TablePath source) throws SQLException {
        Leftover leftover = known.get(source);
        if (leftover != null) {
            pool.transact(connection -> {
                if (!isInPlace(connection, leftover)) {
                    discard(connection, source);
                }
            });
        }
    }

    /** Commits, if there is anything to do. */
    void discard(Connection connection, TablePath source) throws SQLException {
        Leftover leftover = known.get(source);
        if (leftover != null) {
            if (leftover.contents().isPresent()) {
                // Once it is dropped, it must not look as if it had been renamed.
                rewrite(connection, leftover.holding(Optional.empty()));
            }
            drop(connection, leftover.work());
            journal.commit(connection, Step.DISCARD, struckOff(source));
            release(source);
        }
    }

    private void drop(Connection connection, TablePath table) throws SQLException {
        journal.around(Step.DISCARD, () -> {
            journal.check(connection);
            dialect.drop(connection, table);
        });
    }
}
