package dev.bulkhead.connector.mysql.catalog;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.model.Check;
import dev.bulkhead.model.ForeignKey;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.TablePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code information_schema} says of a table or view. {@link Catalog} fills the lists. */
public record CatalogTable(
        TablePath path,
        Storage storage,
        List<CatalogColumn> columns,
        List<Index> indexes,
        List<ForeignKey> foreignKeys,
        List<Check> checks) {
    public static final String PRIMARY = "PRIMARY";

    /**
     * How the table is stored.
     *
     * @param type such as {@code BASE TABLE} or {@code VIEW}
     * @param collation the default for new columns
     * @param created changes when another table takes this one's name
     * @param lastId the last auto-increment value handed out
     */
    public record Storage(
            String type,
            String engine,
            String collation,
            String created,
            long rows,
            long bytes,
            OptionalLong lastId,
            boolean partitioned) {
        public Storage collated(String other) {
            return new Storage(type, engine, other, created, rows, bytes, lastId, partitioned);
        }
    }

    public CatalogTable(TablePath path, Storage storage) {
        this(path, storage, new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    /** A table of this name with nothing but these parts. */
    public CatalogTable with(Storage newStorage, List<CatalogColumn> newColumns, List<Index> keys) {
        return new CatalogTable(path, newStorage, newColumns, keys, List.of(), List.of());
    }

    public boolean isView() {
        return storage.type().endsWith("VIEW");
    }

    public boolean isSequence() {
        return storage.type().equals("SEQUENCE");
    }

    public boolean isTransactional() {
        return storage.engine().equals("InnoDB") || storage.engine().equals("ROCKSDB");
    }

    public Optional<Index> primaryKey() {
        return indexes.stream().filter(index -> index.name().equals(PRIMARY)).findFirst();
    }

    public List<String> columnNames() {
        return columns.stream().map(CatalogColumn::name).toList();
    }

    public Optional<CatalogColumn> column(String name) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** Definitions for a table of Bulkhead's own whose columns hold just what these do. Some servers demand its key. */
    public String definitions(List<String> names) {
        return definitions(names, names);
    }

    /** The same under other names. */
    public String definitions(List<String> names, List<String> newNames) {
        StringJoiner all = new StringJoiner(", ").add("_bulkhead_row bigint AUTO_INCREMENT PRIMARY KEY");
        for (int at = 0; at < names.size(); at++) {
            CatalogColumn column = column(names.get(at)).orElseThrow();
            all.add(Syntax.NAMES.quote(newNames.get(at)) + " " + column.type()
                    + (column.collation() == null || column.type().equals("json")
                            ? ""
                            : " COLLATE " + column.collation())
                    + " NULL");
        }
        return all.toString();
    }

    /** The columns that do not allow NULL. */
    public Set<String> required() {
        return columns.stream()
                .filter(column -> !column.nullable())
                .map(CatalogColumn::name)
                .collect(Collectors.toSet());
    }

    /** More definitions for that table, by which it refuses the rows that this one would. */
    public String constraintsOn(List<String> names) {
        return Stream.concat(
                        indexes.stream()
                                .filter(index -> index.unique() && names.containsAll(index.columns()))
                                .map(Index::sql),
                        checks.stream()
                                .filter(check -> names.containsAll(check.columns()))
                                .map(Check::sql))
                .map(definition -> ", " + definition)
                .collect(joining());
    }

    /** The columns that an expression of the catalog reads. */
    public List<String> columnsIn(String expression) {
        return columns.stream()
                .map(CatalogColumn::name)
                .filter(name -> expression.contains(Syntax.NAMES.quote(name)))
                .toList();
    }
}
