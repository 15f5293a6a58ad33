package dev.bulkhead.connector.postgres.catalog;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/** Describes the result of a user's query as a table. */
public final class QueryShape {

    private record Field(String name, long type, int modifier) {}

    private QueryShape() {}

    public static Description describe(Connection connection, TablePath path, String from) throws SQLException {
        List<Field> fields = fields(connection, from);
        Sql.execute(connection, Pg.QUALIFY_NAMES);
        List<String> spelled = Sql.strings(
                connection,
                "SELECT unnest(ARRAY["
                        + fields.stream()
                                .map(field -> "format_type(" + field.type() + ", " + field.modifier() + ")")
                                .collect(joining(", "))
                        + "]::text[])");
        List<Description.Attribute> attributes = new ArrayList<>();
        for (Field field : fields) {
            String nativeType = spelled.get(attributes.size());
            attributes.add(new Description.Attribute(
                    attributes.size() + 1,
                    "",
                    field.name(),
                    field.type(),
                    field.modifier(),
                    nativeType,
                    0,
                    type -> Column.plain(field.name(), type, nativeType)));
        }
        UserTypes types = UserTypes.read(connection, Description.used(attributes));
        Sql.execute(connection, Pg.USUAL_NAMES);
        return Description.of(
                attributes,
                types,
                (columns, prerequisites) -> new TableSchema(
                        path,
                        Pg.DIALECT,
                        columns,
                        Optional.empty(),
                        List.of(),
                        List.of(),
                        List.of(),
                        prerequisites,
                        List.of(),
                        Optional.empty()));
    }

    private static List<Field> fields(Connection connection, String from) throws SQLException {
        List<Field> fields = new ArrayList<>();
        Set<String> names = new HashSet<>();
        try (Statement statement = Sql.plain(connection);
                ResultSet result = statement.executeQuery("SELECT * FROM " + from + " LIMIT 0")) {
            ResultSetMetaData shape = result.getMetaData();
            for (int at = 1; at <= shape.getColumnCount(); at++) {
                String name = shape.getColumnLabel(at);
                if (!names.add(name)) {
                    throw Refusal.ofTable(
                            "the query returns two columns named " + name,
                            "Give each column a name of its own with AS");
                }
                int type = result.unwrap(PgResultSet.class).getColumnOID(at);
                fields.add(new Field(
                        name,
                        Integer.toUnsignedLong(type),
                        modifier(type, shape.getPrecision(at), shape.getScale(at))));
            }
        }
        return fields;
    }

    /** The driver tells only a size and a scale. A type whose modifier they do not give is left unrestricted. */
    private static int modifier(int type, int size, int scale) {
        if (size <= 0 || size == Integer.MAX_VALUE) {
            return -1;
        }
        return switch (type) {
            case Oid.NUMERIC -> scale < 0 || scale > size ? -1 : (size << 16 | scale) + PgTypes.HEADER;
            case Oid.VARCHAR, Oid.BPCHAR -> size + PgTypes.HEADER;
            case Oid.BIT -> size;
            default -> -1;
        };
    }
}
