package dev.bulkhead.connector;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Shows what a database holds, in its own words and without any of Bulkhead's code. */
final class Stored {
    private Stored() {}

    /** The column {@code v} of each row, in the order of {@code id}; NULL is empty. */
    static List<Optional<String>> values(Product product, Connection connection, String table) throws SQLException {
        String value = product.quote("v");
        String rest = " FROM " + product.quote(table) + " ORDER BY " + product.quote("id");
        try (Statement statement = connection.createStatement()) {
            int code;
            String type;
            int size;
            try (ResultSet probe = statement.executeQuery("SELECT " + value + rest)) {
                code = probe.getMetaData().getColumnType(1);
                type = probe.getMetaData().getColumnTypeName(1);
                size = probe.getMetaData().getPrecision(1);
            }
            boolean bytes = !type.equalsIgnoreCase("UUID")
                    && !type.equals("BIT")
                    && Set.of(Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB, Types.JAVA_OBJECT)
                            .contains(code);
            String shown = value;
            if (product == Product.MYSQL && !bytes) {
                // The server shows six digits of a float, and the driver respells times.
                shown = switch (type) {
                    case "FLOAT" -> "CAST(v AS DOUBLE)";
                    case "BIT" -> "LPAD(BIN(v), " + size + ", '0')";
                    default -> "CAST(v AS CHAR)";
                };
            }
            List<Optional<String>> values = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery("SELECT " + shown + rest)) {
                while (rows.next()) {
                    values.add(
                            bytes
                                    ? Optional.ofNullable(rows.getBytes(1)).map(HexFormat.of()::formatHex)
                                    : Optional.ofNullable(rows.getString(1)));
                }
            }
            return values;
        }
    }
}
