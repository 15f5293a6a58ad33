package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.jdbc.vendor.Vendor;
import dev.bulkhead.connector.sql.dialect.HeldRow;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowEncoder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Spells given values and stored ones so that they are equal just when storing the first would yield the second. */
record Likeness(Connection connection, Vendor vendor, WritePlan plan, Bindings bindings) {
    private static final String NULL = "";

    /** The values at these positions of the plan. */
    List<String> of(RowCursor row, List<Integer> positions) throws SQLException {
        List<String> values = new ArrayList<>();
        for (int at : positions) {
            Kind kind = kind(at);
            boolean respelled = vendor.isH2() && (kind == Kind.JSON || kind == Kind.OTHER || kind == Kind.UUID);
            values.add(row.isNull(at) ? NULL : respelled ? asStored(row, at) : normal(row.text(at), kind));
        }
        return values;
    }

    /** The same of a result that has just those columns first. */
    List<String> of(ResultSet row, List<Integer> positions) throws SQLException {
        Batch line = new Batch();
        RowEncoder out = new RowEncoder(line);
        for (int column = 0; column < positions.size(); column++) {
            vendor.reader(kind(positions.get(column)), plan.format()).read(row, column + 1, out);
        }
        out.endRow();
        RowCursor read = new RowCursor(line, positions.size());
        read.next();
        return IntStream.range(0, positions.size())
                .mapToObj(at -> read.isNull(at) ? NULL : normal(read.text(at), kind(positions.get(at))))
                .toList();
    }

    /** Whether the texts among the first values of a stored row are the given row's. */
    boolean hasTexts(List<String> stored, RowCursor row, int count) {
        return IntStream.range(0, count)
                .allMatch(at -> !kind(at).isText() || stored.get(at).equals(normal(row.text(at), kind(at))));
    }

    private String asStored(RowCursor row, int at) throws SQLException {
        try (PreparedStatement cast = connection.prepareStatement(
                        "SELECT CAST(? AS " + plan.columns().get(at).nativeType() + ")");
                ResultSet stored = bindings.bind(cast, new int[] {at}, row).executeQuery()) {
            stored.next();
            return of(stored, List.of(at)).get(0);
        }
    }

    private Kind kind(int at) {
        return plan.columns().get(at).type().kind();
    }

    private static String normal(String text, Kind kind) {
        return "="
                + switch (kind) {
                    case REAL -> Float.toString(Float.parseFloat(text) + 0f);
                    case DOUBLE -> Double.toString(Double.parseDouble(text) + 0d);
                    default -> HeldRow.normal(text, kind);
                };
    }
}
