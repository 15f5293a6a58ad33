package dev.bulkhead.connector.mysql.log;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.mysql.catalog.CatalogColumn;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.ValueCodecs;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Changes;
import dev.bulkhead.model.History;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.plugin.TableChangedException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a changed row into the steps that a sink applies, with the codecs of a copy. */
final class ChangeSteps {

    private final int[] places;
    private final boolean[] inIdentity;
    private final boolean keyed;
    private final boolean history;
    private final List<String> names;
    private final ValueCodecs.Codec[] codecs;
    private final Batch scratch = new Batch();
    private int failed;

    ChangeSteps(CatalogTable table, RowLayout layout, List<String> identity, Consumer<String> warn) {
        names = layout.columnNames();
        keyed = !identity.isEmpty();
        history = layout.history();
        List<String> all = table.columns().stream().map(CatalogColumn::name).toList();
        places = names.stream().mapToInt(all::indexOf).toArray();
        inIdentity = new boolean[places.length];
        codecs = new ValueCodecs.Codec[places.length];
        Set<String> warned = new HashSet<>();
        for (int at = 0; at < places.length; at++) {
            String name = names.get(at);
            inIdentity[at] = !keyed || identity.contains(name);
            codecs[at] =
                    ValueCodecs.of(layout.columns().get(at), layout.format().equals(Syntax.OWN_FORMAT), () -> {
                        if (warned.add(name)) {
                            warn.accept("Zero dates that the binlog has for column " + name + " became NULL.");
                        }
                    });
        }
    }

    int width() {
        return places.length;
    }

    boolean tellsHistory() {
        return history;
    }

    /** Whether more than a key is read of them. */
    boolean needsOldRows() {
        return !keyed || history;
    }

    /** Of the layout's columns in the catalog. */
    IntStream places() {
        return IntStream.of(places);
    }

    IntStream identityPlaces() {
        return IntStream.range(0, places.length).filter(at -> inIdentity[at]).map(at -> places[at]);
    }

    /** Adds what the binlog tells of the old row, if that is wanted. */
    History recall(History told, @Nullable LoggedRow before, Function<LoggedRow, Condition.Verdict> verdicts) {
        if (!history) {
            return told;
        }
        Condition.Verdict verdict = before == null ? Condition.Verdict.UNMET : verdicts.apply(before);
        if (verdict == Condition.Verdict.UNMET) {
            return told.withNoOld();
        }
        byte[] row = verdict == Condition.Verdict.MET ? encode(requireNonNull(before), true) : null;
        if (row == null) {
            return told;
        }
        scratch.clear();
        RowEncoder out = new RowEncoder(scratch);
        out.verbatim(row, 0, row.length);
        out.endRow();
        return told.withOld(scratch, places.length);
    }

    void add(
            @Nullable LoggedRow before,
            @Nullable LoggedRow after,
            Function<LoggedRow, Condition.Verdict> verdicts,
            Changes changes)
            throws TableChangedException {
        LoggedRow old = before == null || keyed || meets(verdicts.apply(before)) ? before : null;
        Condition.Verdict verdict = after == null ? Condition.Verdict.UNMET : verdicts.apply(after);
        if (after == null || verdict == Condition.Verdict.UNMET) {
            if (old != null) {
                addIdentity(Changes.Op.DELETE, old, changes);
            }
            return;
        }
        boolean moved = old != null && (!keyed || !hasSameIdentity(old, after));
        byte[] row = keyed && verdict == Condition.Verdict.UNSURE ? null : meets(verdict) ? encode(after, true) : null;
        if (moved) {
            addIdentity(row == null ? Changes.Op.DELETE : Changes.Op.BEFORE, requireNonNull(old), changes);
        }
        if (row == null) {
            addIdentity(Changes.Op.REREAD, after, changes);
        } else {
            add(old == null ? Changes.Op.INSERT : Changes.Op.UPDATE, row, changes);
        }
    }

    private static boolean meets(Condition.Verdict verdict) throws TableChangedException {
        if (verdict == Condition.Verdict.UNSURE) {
            throw new TableChangedException("it has no key, and the binlog lacks a value that its where needs");
        }
        return verdict == Condition.Verdict.MET;
    }

    private boolean hasSameIdentity(LoggedRow first, LoggedRow second) {
        for (int at = 0; at < places.length; at++) {
            int place = places[at];
            if (inIdentity[at] && !(first.knows(place) && Arrays.equals(first.value(place), second.value(place)))) {
                return false;
            }
        }
        return true;
    }

    /** Without a key that is the whole row, so that no row is ever reread. */
    private void addIdentity(Changes.Op op, LoggedRow row, Changes changes) throws TableChangedException {
        byte[] identity = encode(row, false);
        if (identity == null) {
            throw new TableChangedException("the binlog has no usable value of column " + names.get(failed)
                    + ", by which a changed row is found");
        }
        add(op, identity, changes);
    }

    private static void add(Changes.Op op, byte[] row, Changes changes) {
        RowEncoder out = changes.add(op);
        out.verbatim(row, 0, row.length);
        out.endRow();
    }

    /** Null if a value is not known, or is one that a copy would refuse. The table may have a better one by now. */
    private byte @Nullable [] encode(LoggedRow row, boolean whole) {
        scratch.clear();
        RowEncoder out = new RowEncoder(scratch);
        try {
            for (failed = 0; failed < places.length; failed++) {
                byte[] value = row.value(places[failed]);
                if (!whole && !inIdentity[failed]) {
                    out.unknownValue();
                } else if (!row.knows(places[failed])) {
                    return null;
                } else if (value == null) {
                    out.nullValue();
                } else {
                    codecs[failed].write(value, 0, value.length, out);
                }
            }
        } catch (IllegalArgumentException | Refusal misfit) {
            return null;
        }
        return Arrays.copyOf(scratch.bytes(), scratch.length());
    }
}
