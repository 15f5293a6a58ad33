package dev.bulkhead.connector.postgres.sink;

import dev.bulkhead.connector.postgres.catalog.Generators;
import dev.bulkhead.connector.postgres.catalog.UserTypes;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Describes the columns of one target, with their defaults. */
final class PgColumns {
    private static final String COLUMNS = """
            SELECT a.attname, a.atttypid, a.atttypmod, format_type(a.atttypid, a.atttypmod) AS type, a.attnotnull, a.attidentity,
                   a.attgenerated, pg_get_expr(d.adbin, d.adrelid) AS expression,
                   (SELECT format('%%s.%%I', collnamespace::regnamespace, collname) FROM pg_collation
                    WHERE oid = a.attcollation AND oid <> t.typcollation) AS collation
            FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
            LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
            WHERE a.attrelid = %s AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""";

    private PgColumns() {}

    static List<Column> of(Connection connection, TablePath table) throws SQLException {
        Sql.execute(connection, Pg.QUALIFY_NAMES);
        UserTypes types = UserTypes.read(
                connection,
                Sql.strings(connection, "SELECT atttypid FROM pg_attribute WHERE attrelid = " + Pg.regclass(table))
                        .stream()
                        .map(Long::valueOf));
        List<Column> columns = new ArrayList<>();
        Sql.query(connection, COLUMNS.formatted(Pg.regclass(table)), row -> {
            DataType type = types.dataType(row.getLong("atttypid"), row.getInt("atttypmod"));
            columns.add(new Column(
                    row.getString("attname"),
                    type,
                    row.getString("type"),
                    row.getBoolean("attnotnull") ? Column.Nullability.NOT_NULL : Column.Nullability.NULLABLE,
                    row.getString("collation"),
                    generator(row, type.kind())));
        });
        Sql.execute(connection, Pg.USUAL_NAMES);
        return columns;
    }

    /** A counter's options are the text of its default, if it is no identity. */
    private static @Nullable Generator generator(ResultSet row, Kind kind) throws SQLException {
        String sql = row.getString("expression");
        String generated = row.getString("attgenerated");
        if (sql == null) {
            return row.getString("attidentity").isEmpty()
                    ? null
                    : Generator.Counter.autoIncrement(OptionalLong.empty());
        }
        if (!generated.isEmpty()) {
            return new Generator.Computed(sql, generated.equals("s"));
        }
        return sql.startsWith("nextval(")
                ? new Generator.Counter(Generator.Counter.Style.OWNED_SEQUENCE, null, sql, OptionalLong.empty())
                : Generators.byDefault(sql, kind);
    }

    static boolean isIdentity(Column held) {
        return held.generator() instanceof Generator.Counter counter && counter.isIdentity();
    }

    /** The SQL of its default. */
    static Optional<String> defaultOf(Column held) {
        Generator generator = held.generator();
        if (generator instanceof Generator.Constant constant) {
            return Optional.of(constant.sql());
        } else if (generator instanceof Generator.Now now) {
            return Optional.of(now.sql());
        } else if (generator instanceof Generator.Expression expression) {
            return Optional.of(expression.sql());
        }
        return generator instanceof Generator.Counter counter && !counter.isIdentity()
                ? Optional.of(counter.options())
                : Optional.empty();
    }
}
