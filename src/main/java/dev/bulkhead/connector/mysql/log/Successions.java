package dev.bulkhead.connector.mysql.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.Identity;
import dev.bulkhead.connector.mysql.catalog.ValueCodecs;
import dev.bulkhead.connector.mysql.log.ddl.RevisedColumn;
import dev.bulkhead.connector.mysql.source.Lineage;
import dev.bulkhead.connector.mysql.source.MySqlTable;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.Succession;
import dev.bulkhead.plugin.TableChangedException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Judges what a table's new definition means for the rows and columns that a job has selected. */
record Successions(Selection selection, CatalogTable before, MySqlTable.Origin origin) {
    /** {@code columns} are those of {@code next}. */
    Succession to(Lineage next, List<RevisedColumn> columns) throws TableChangedException {
        for (String name : selection.columns()) {
            if (columns.stream().noneMatch(column -> column.name().equals(name))) {
                throw new TableChangedException("column " + name + ", which the job selects, is gone");
            }
        }
        TableSchema old = schemaOf(before);
        TableSchema schema = schemaOf(next.table());
        requireSameReadings(columns);
        Map<String, String> renamed = new HashMap<>();
        Map<String, Optional<String>> added = new HashMap<>();
        for (RevisedColumn revised : columns) {
            Column column = schema.column(revised.name()).orElse(null);
            if (column == null) {
                continue;
            }
            if (!revised.certain()) {
                throw unknownValues(column);
            } else if (revised.former().isEmpty()) {
                added.put(
                        column.name(),
                        revised.fill().isEmpty()
                                ? Optional.empty()
                                : fill(revised.fill().get(), column));
            } else {
                Column former = old.column(revised.former().get().name())
                        .filter(was -> isBoolean(was) == isBoolean(column))
                        .orElseThrow(() -> unknownValues(column));
                if (!former.name().equals(column.name())) {
                    renamed.put(former.name(), column.name());
                }
            }
        }
        requireIdentity(old, schema, renamed);
        return new Succession(new Structure(schema, next.text()), renamed, added);
    }

    private TableSchema schemaOf(CatalogTable table) {
        return selection.narrow(origin.schemas().of(table));
    }

    private static boolean isBoolean(Column column) {
        return column.type().kind() == Kind.BOOLEAN;
    }

    private static TableChangedException unknownValues(Column column) {
        return new TableChangedException(
                "an ALTER TABLE may have given column " + column.name() + " values that the binlog does not show");
    }

    /** The {@code where} and the formulas have to read what they did. */
    private void requireSameReadings(List<RevisedColumn> columns) throws TableChangedException {
        Set<String> untouched = Set.copyOf(columns.stream()
                .filter(RevisedColumn::isUntouched)
                .map(RevisedColumn::name)
                .toList());
        List<String> judged = selection.where().stream()
                .flatMapToInt(where -> new Condition(where, before, origin.facts()).places())
                .mapToObj(place -> before.columns().get(place).name())
                .toList();
        if (!untouched.containsAll(judged)) {
            throw new TableChangedException("a column that its where reads was altered");
        }
        for (RevisedColumn revised : columns) {
            if (!untouched.containsAll(before.columnsIn(revised.column().formula()))) {
                throw new TableChangedException(
                        "a column that the formula of " + revised.name() + " reads was altered");
            }
        }
    }

    /** A target has the primary key, and does without any; an index that came later is not there. */
    private static void requireIdentity(TableSchema old, TableSchema next, Map<String, String> renamed)
            throws TableChangedException {
        List<String> former = Identity.of(old).stream()
                .map(name -> renamed.getOrDefault(name, name))
                .toList();
        boolean keyDropped = !old.key().isEmpty() && Identity.of(next).isEmpty();
        if (next.key().isEmpty() && !keyDropped && !Identity.of(next).equals(former)) {
            throw new TableChangedException("the unique index by which its rows are found has changed");
        }
    }

    private static Optional<String> fill(String value, Column column) throws TableChangedException {
        byte[] text = column.type().kind().isBytes() ? HexFormat.of().parseHex(value) : value.getBytes(UTF_8);
        Batch batch = new Batch();
        RowEncoder out = new RowEncoder(batch);
        try {
            ValueCodecs.of(column, false, () -> {}).write(text, 0, text.length, out);
        } catch (IllegalArgumentException misfit) {
            throw unknownValues(column);
        }
        out.endRow();
        return RowCursor.onlyValue(batch);
    }
}
