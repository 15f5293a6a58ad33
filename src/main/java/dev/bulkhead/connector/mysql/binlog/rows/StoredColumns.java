package dev.bulkhead.connector.mysql.binlog.rows;

import dev.bulkhead.connector.mysql.binlog.Wire;
import dev.bulkhead.connector.mysql.catalog.CatalogColumn;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.NativeType;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.TableChangedException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Pairs a table's columns with those of its rows in the binary log, which has the hidden ones too. */
public final class StoredColumns {

    /**
     * The table under one layout.
     *
     * @param first the place of the catalog's first column
     * @param rowEnd the place of the time at which a system-versioned row ended, or -1
     */
    public record Fit(List<StoredType> types, List<ValueReader> readers, int first, int rowEnd) {

        /** False for a row of history. */
        public boolean isCurrent(RowImage row) throws TableChangedException {
            if (rowEnd < 0) {
                return true;
            }
            if (!row.has(rowEnd)) {
                throw new TableChangedException("the binlog does not say whether a changed row is current");
            }
            ByteBuffer time = row.value(rowEnd);
            return (Wire.big(time, 4) & Integer.MAX_VALUE) == Integer.MAX_VALUE && Wire.big(time, 3) == 999_999;
        }
    }

    private final CatalogTable table;
    private final int hidden;
    private final ServerFacts facts;

    public StoredColumns(CatalogTable table, int hidden, ServerFacts facts) {
        this.table = table;
        this.hidden = hidden;
        this.facts = facts;
    }

    /** How many columns MariaDB's tables have for indexes on hashes. MySQL does not log those that it has for indexes. */
    public static Map<TablePath, Integer> hiddenIn(Connection connection, ServerFacts facts, List<TablePath> tables)
            throws SQLException {
        Map<TablePath, Integer> counts = new HashMap<>();
        if (!facts.mariaDb()) {
            return counts;
        }
        for (List<TablePath> group : tables.stream()
                .collect(Collectors.groupingBy(TablePath::schema))
                .values()) {
            TablePath any = group.get(0);
            Sql.query(
                    connection,
                    "SELECT table_name FROM information_schema.statistics WHERE table_schema = "
                            + Syntax.literal(any.schema()) + " AND table_name IN ("
                            + Syntax.literals(
                                    group.stream().map(TablePath::table).toList())
                            + ") AND index_type = 'HASH' AND seq_in_index = 1",
                    row -> counts.merge(facts.fold(any.sibling(row.getString(1))), 1, Integer::sum));
        }
        return counts;
    }

    public static int hiddenIn(Connection connection, ServerFacts facts, CatalogTable table) throws SQLException {
        return hiddenIn(connection, facts, List.of(table.path())).getOrDefault(facts.fold(table.path()), 0);
    }

    public static void requireReadable(CatalogTable table) {
        for (CatalogColumn column : table.columns()) {
            if (column.isPeriodEnd() && !column.type().startsWith("timestamp")) {
                throw Refusal.ofTable(
                        "the table is versioned by transaction ids, and so its changes are logged as statements",
                        "Copy it in a batch job");
            }
            if (column.type().contains("/* mariadb-5.3 */")
                    && NativeType.parse(column.type()).length() > 0) {
                throw Refusal.ofTable(
                        "column " + column.name() + " has an old format, whose length the binlog does not give",
                        "With mysql56_temporal_format on, run: ALTER TABLE " + Syntax.NAMES.quote(table.path())
                                + " FORCE");
            }
        }
    }

    public List<CatalogColumn> columns() {
        return table.columns();
    }

    public Fit fit(byte[] layout) throws TableChangedException {
        List<StoredType> types = StoredType.listIn(layout);
        List<CatalogColumn> columns = table.columns();
        int rowEnd = IntStream.range(0, columns.size())
                .filter(place -> columns.get(place).isPeriodEnd())
                .findFirst()
                .orElse(-1);
        int expected = columns.size();
        if (rowEnd < 0 && table.storage().type().equals("SYSTEM VERSIONED")) {
            expected += 2;
            rowEnd = expected - 1;
        }
        expected += table.storage().engine().equals("MEMORY") ? 0 : hidden;
        boolean keyHidden = table.primaryKey().isEmpty()
                && facts.variable("show_gipk_in_create_table_and_information_schema")
                        .equals("OFF");
        int first = keyHidden && types.size() == expected + 1 ? 1 : 0;
        if (types.size() != first + expected) {
            throw new TableChangedException("its rows in the binlog have " + types.size() + " columns instead of "
                    + expected + ": it was altered, or the user may not see all of them");
        }
        List<ValueReader> readers = new ArrayList<>();
        for (CatalogColumn column : columns) {
            readers.add(ValueReaders.of(column, types.get(first + readers.size()), facts.mariaDb())
                    .orElseThrow(() -> new TableChangedException(
                            "column " + column.name() + " is not stored in the binlog as a " + column.type() + " is")));
        }
        return new Fit(types, readers, first, rowEnd);
    }
}
