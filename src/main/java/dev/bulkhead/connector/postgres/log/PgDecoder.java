package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.postgres.server.ServerText;
import dev.bulkhead.connector.postgres.source.Scan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Changes;
import dev.bulkhead.model.Commit;
import dev.bulkhead.model.History;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.plugin.ChangeDecoder;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.RowFilter;
import dev.bulkhead.plugin.TableChangedException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns pgoutput's Insert, Update and Delete messages into steps. They wait for the drain only if the source has to be asked. */
final class PgDecoder implements ChangeDecoder {
    /** The classes of error that a condition or a formula raises for a value, or for being evaluated away from its table. */
    private static final Set<String> UNEVALUATED = Set.of("21", "22", "23", "42", "P0");

    private enum Verdict {
        SELECTED,
        LEFT_OUT,
        UNKNOWN
    }

    private record Waiting(LogLayout layout, ByteBuffer message, History history) {}

    private final Shape shape;
    private final RowLayout layout;
    private final Optional<ServerText> text;
    private final Lookups lookups;
    private final RowSpelling spelling;
    private final Labels labels;
    private final Optional<Evaluation> evaluation;
    private final boolean keyed;
    private final boolean filtered;

    /** Without a key, all columns. */
    private final int[] identity;

    /** Whether an old row is of use only once it has been evaluated. */
    private final boolean evaluatesOld;

    private final Map<ByteBuffer, @Nullable LogLayout> layouts = new HashMap<>();
    private final List<Waiting> waiting = new ArrayList<>();
    private final RowImage before;
    private final RowImage after;
    private final Batch scratch = new Batch();
    private byte @Nullable [] lastBytes;
    private @Nullable LogLayout lastLayout;
    private boolean hasBefore;
    private boolean hasAfter;
    private Changes changes;
    private History committed = History.NONE;

    PgDecoder(Shape shape, RowLayout layout, Optional<ServerText> text, Lookups lookups) {
        this.shape = shape;
        this.layout = layout;
        this.text = text;
        this.lookups = lookups;
        spelling = new RowSpelling(shape, layout);
        labels = new Labels(shape);
        evaluation = Evaluation.of(shape, layout);
        keyed = !shape.identity().isEmpty();
        filtered = shape.scan().selection().where().isPresent();
        identity = keyed ? shape.places(shape.identity()) : spelling.columns();
        evaluatesOld = !keyed || !Collections.disjoint(shape.identity(), shape.omitted());
        before = new RowImage(shape.columns().size(), text);
        after = new RowImage(shape.columns().size(), text);
        changes = new Changes(layout.columns().size());
    }

    @Override
    public void committedAt(Commit commit) {
        committed = layout.history() ? History.at(commit) : History.NONE;
    }

    @Override
    public boolean add(String transaction, byte[] logged, byte[] bytes, int from, int to) throws TableChangedException {
        LogLayout fitting = layout(logged);
        if (fitting == null) {
            return false;
        }
        ByteBuffer message = ByteBuffer.wrap(bytes, from, to - from);
        byte type = read(fitting, message);
        if (hasAfter && !labels.admit(after)) {
            return false;
        }
        lookups.follow(transaction);
        if (evaluation.isPresent()) {
            waiting.add(new Waiting(fitting, message.position(from), committed));
        } else {
            tell(committed, type, Verdict.SELECTED);
            step(type, Verdict.SELECTED, Verdict.SELECTED);
        }
        return true;
    }

    /** Null if it is another structure's. */
    @SuppressWarnings("ReferenceEquality")
    private @Nullable LogLayout layout(byte[] logged) throws TableChangedException {
        LogLayout found = logged == lastBytes ? lastLayout : layouts.get(ByteBuffer.wrap(logged));
        if (found == null) {
            found = LogLayout.of(Announcement.read(logged, text), shape.blueprint())
                    .orElse(null);
            layouts.put(ByteBuffer.wrap(logged), found);
        }
        lastBytes = logged;
        lastLayout = found;
        return found;
    }

    /** Reads a message into the two rows, and returns its type. */
    private byte read(LogLayout logged, ByteBuffer message) throws TableChangedException {
        hasBefore = false;
        hasAfter = false;
        try {
            byte type = message.get();
            if (type != 'T') {
                message.getInt();
                byte part = message.get();
                hasBefore = part == 'K' || part == 'O';
                hasAfter = type != 'D';
                if (hasBefore) {
                    before.read(message, logged, true);
                }
                if (hasAfter && (hasBefore ? message.get() : part) == 'N') {
                    after.read(message, logged, false);
                } else if (hasAfter || !hasBefore) {
                    throw RowImage.notUnderstood();
                }
                if (hasAfter && hasBefore) {
                    after.completeFrom(before);
                }
            }
            // An update that leaves the replica identity alone has no old row, which says nothing of other columns.
            if (type == 'U' && !hasBefore && !(keyed && logged.identifies(identity))) {
                throw lostIdentity();
            }
            return type;
        } catch (BufferUnderflowException damaged) {
            throw RowImage.notUnderstood();
        }
    }

    @Override
    public Changes drain() throws SQLException, TableChangedException {
        if (evaluation.isPresent()) {
            evaluate(evaluation.get());
        }
        Changes drained = changes;
        changes = new Changes(layout.columns().size());
        return drained;
    }

    /** Reads the messages twice, since keeping their rows would take many times their size. */
    private void evaluate(Evaluation server) throws SQLException, TableChangedException {
        for (Waiting change : waiting) {
            read(change.layout(), change.message().duplicate());
            if (judgesOld() && server.accepts(before)) {
                server.add(before);
            }
            if (hasAfter && server.accepts(after)) {
                server.add(after);
            }
        }
        Queue<Evaluation.Result> results = results(server);
        for (Waiting change : waiting) {
            byte type = read(change.layout(), change.message());
            Verdict was = judgesOld() ? verdict(server, before, results) : Verdict.SELECTED;
            tell(change.history(), type, was);
            step(
                    type,
                    evaluatesOld ? was : Verdict.SELECTED,
                    hasAfter ? verdict(server, after, results) : Verdict.LEFT_OUT);
        }
        waiting.clear();
    }

    private boolean judgesOld() {
        return hasBefore && (evaluatesOld || layout.history());
    }

    private void tell(History history, byte type, Verdict was) {
        if (layout.history()) {
            changes.tell(type == 'I' || was == Verdict.LEFT_OUT ? history.withNoOld() : recall(history, was));
        }
    }

    /** Adds the old row, if the log has it whole. */
    private History recall(History history, Verdict was) {
        if (!hasBefore || was != Verdict.SELECTED || !before.knows(spelling.columns())) {
            return history;
        }
        scratch.clear();
        try {
            spelling.write(before, new RowEncoder(scratch));
        } catch (TableChangedException noCharacters) {
            // This may be the very change that mends the row.
            return history;
        }
        return history.withOld(scratch, layout.columns().size());
    }

    /** None if the source cannot evaluate them. The rows are then read from the table, which shows any error that lasts. */
    private Queue<Evaluation.Result> results(Evaluation server) throws SQLException {
        try {
            return server.run(lookups);
        } catch (SQLException failure) {
            if (!UNEVALUATED.contains(PgErrors.family(failure))) {
                throw failure;
            }
            return new ArrayDeque<>();
        }
    }

    private static Verdict verdict(Evaluation server, RowImage row, Queue<Evaluation.Result> results) {
        if (!server.accepts(row) || results.isEmpty()) {
            return Verdict.UNKNOWN;
        }
        return server.complete(row, results.remove()) ? Verdict.SELECTED : Verdict.LEFT_OUT;
    }

    private void step(byte type, Verdict was, Verdict is) throws TableChangedException {
        if (!keyed && (was == Verdict.UNKNOWN || is == Verdict.UNKNOWN)) {
            throw new TableChangedException("its condition or a generated column cannot be worked out from the log");
        }
        if ((hasBefore && !before.knows(identity)) || (hasAfter && !after.knows(identity))) {
            throw lostIdentity();
        }
        switch (type) {
            case 'T' -> changes.truncate();
            case 'I' -> insert(is);
            case 'U' -> update(was, is);
            case 'D' -> {
                if (was != Verdict.LEFT_OUT) {
                    write(Changes.Op.DELETE, before);
                }
            }
            default -> throw RowImage.notUnderstood();
        }
    }

    private void insert(Verdict is) throws TableChangedException {
        if (is != Verdict.LEFT_OUT) {
            write(
                    is == Verdict.SELECTED && after.knows(spelling.columns()) ? Changes.Op.INSERT : Changes.Op.REREAD,
                    after);
        }
    }

    private void update(Verdict was, Verdict is) throws TableChangedException {
        boolean moved = hasBefore && (!keyed || !before.agrees(after, identity));
        // A row that enters the selection is not at the target, and so needs all its values.
        if (was != Verdict.LEFT_OUT && is == Verdict.SELECTED && (!filtered || after.knows(spelling.columns()))) {
            if (moved) {
                write(Changes.Op.BEFORE, before);
            }
            write(Changes.Op.UPDATE, after);
            return;
        }
        if (was != Verdict.LEFT_OUT && (moved || is == Verdict.LEFT_OUT)) {
            write(Changes.Op.DELETE, moved ? before : after);
        }
        insert(is);
    }

    private void write(Changes.Op op, RowImage row) throws TableChangedException {
        spelling.write(row, changes.add(op));
    }

    static TableChangedException lostIdentity() {
        return new TableChangedException("its replica identity has changed");
    }

    @Override
    public void fetch(List<List<String>> identities, Batch rows) throws SQLException, TableChangedException {
        Scan scan = shape.scan();
        Chunk wanted = new Chunk("", "", List.of(new RowFilter.KeyIn(shape.identity(), identities)));
        lookups.copy(scan.copy(layout, scan.condition(wanted)), shape.outdated(), rows);
    }

    @Override
    public void cancel() {
        lookups.cancel();
    }

    @Override
    public void close() {
        waiting.clear();
    }
}
