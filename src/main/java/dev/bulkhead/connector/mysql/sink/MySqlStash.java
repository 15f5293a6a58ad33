package dev.bulkhead.connector.mysql.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.OwnValues;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Keeps a target's own values in a temporary table. */
record MySqlStash(TemporaryTable kept, CatalogTable target, OwnValues values) implements OwnValues.Stash {
    /** It locks the rows, so that nothing which others write to them is missed. */
    static MySqlStash of(Connection connection, CatalogTable target, List<TargetColumn> columns, OwnValues values)
            throws SQLException {
        List<TargetColumn> key = columns.stream()
                .filter(column -> values.key().contains(column.name()))
                .toList();
        TemporaryTable kept = new TemporaryTable(connection, target, "_kept");
        if (!kept.create(target.definitions(values.keyAndOwn()) + ", INDEX " + IndexClauses.withPrefixes(key))) {
            throw values.cannotBeKept("the server allows no temporary table", "Grant CREATE TEMPORARY TABLES");
        }
        String list = Syntax.NAMES.list(values.keyAndOwn());
        Sql.execute(
                connection,
                "INSERT INTO " + kept.name() + " (" + list + ") SELECT " + list + " FROM "
                        + Syntax.NAMES.quote(values.table()) + " FOR UPDATE");
        return new MySqlStash(kept, target, values);
    }

    /** A copied column with {@code ON UPDATE} keeps its value only if it is assigned. */
    @Override
    public void restore() throws SQLException {
        Stream<String> stamped = values.written().stream()
                .filter(name -> target.column(name).orElseThrow().onUpdate().isPresent());
        String assignments = Stream.concat(values.own().stream(), stamped)
                .map(name -> "t." + Syntax.NAMES.quote(name) + (values.own().contains(name) ? " = s." : " = t.")
                        + Syntax.NAMES.quote(name))
                .collect(joining(", "));
        Sql.execute(
                kept.connection(),
                "UPDATE " + Syntax.NAMES.quote(values.table()) + " t JOIN " + kept.name() + " s ON "
                        + Syntax.join("t", values.key(), "s", values.key()) + " SET " + assignments);
        kept.drop();
    }
}
