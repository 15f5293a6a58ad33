package dev.bulkhead.connector.sql.sink;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.Digest;
import dev.bulkhead.model.TablePath;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What tells a table that a load has filled from one that someone else has made or changed.
 *
 * @param columns a digest of their names and types
 */
record Contents(String columns, long rows) {
    static Contents of(SinkDialect dialect, Connection connection, TablePath table, long rows) throws SQLException {
        return new Contents(
                Digest.of(dialect.describe(connection, table).columns().stream()
                        .map(column -> column.name() + "\0" + column.nativeType())
                        .collect(Collectors.joining("\0"))),
                rows);
    }

    boolean areThoseOf(SinkDialect dialect, Connection connection, TablePath table) throws SQLException {
        return equals(of(dialect, connection, table, rows))
                && Sql.strings(
                                connection,
                                "SELECT COUNT(*) FROM " + dialect.identifiers().quote(table))
                        .equals(List.of(Long.toString(rows)));
    }

    void write(JsonGenerator json) throws IOException {
        json.writeStringField("columns", columns);
        json.writeNumberField("rows", rows);
    }

    static Contents read(Json.Tree json) {
        return new Contents(json.get("columns").text(), json.get("rows").number());
    }
}
