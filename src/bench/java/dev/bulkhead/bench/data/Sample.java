package dev.bulkhead.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.RowLayout;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The rows that the codecs are timed on. Every tenth has a NULL, and every tenth a value that needs escapes. */
public final class Sample {
    public static final int ROWS = 1000;

    public static final RowLayout LAYOUT = new RowLayout(
            RowFormat.TEXT,
            List.of(
                    Column.plain("id", DataType.of(Kind.BIGINT), "bigint"),
                    new Column(
                            "name",
                            DataType.sized(Kind.VARCHAR, 80),
                            "varchar(80)",
                            Column.Nullability.NULLABLE,
                            "utf8mb4_bin",
                            null),
                    Column.plain("amount", new DataType(Kind.DECIMAL, 12, 2), "decimal(12,2)"),
                    Column.plain("made", DataType.temporal(Kind.TIMESTAMP, 6), "datetime(6)")));

    private Sample() {}

    /** Each value in UTF-8, or empty for NULL. */
    public static List<List<Optional<byte[]>>> rows() {
        return IntStream.range(0, ROWS)
                .mapToObj(row -> List.of(
                        value(Integer.toString(1_000_000 + row)),
                        value("Bürostuhl mit Armlehnen, Modell " + row + (row % 10 == 3 ? "\tC:\\neu\n" : "")),
                        row % 10 == 7 ? Optional.<byte[]>empty() : value(row * 7 + ".25"),
                        value("2024-03-01 13:45:00." + (123_001 + 10 * row))))
                .toList();
    }

    /** Returns the batch's new length. */
    public static int fill(List<List<Optional<byte[]>>> rows, Batch batch) {
        batch.clear();
        RowEncoder out = new RowEncoder(batch);
        for (List<Optional<byte[]>> row : rows) {
            for (Optional<byte[]> value : row) {
                if (value.isPresent()) {
                    out.text(value.get(), 0, value.get().length);
                } else {
                    out.nullValue();
                }
            }
            out.endRow();
        }
        return batch.length();
    }

    /** Fails the benchmark unless a codec has given the sample's values. */
    public static void requireIn(Batch batch) {
        RowCursor cursor = new RowCursor(batch, LAYOUT.columns().size());
        for (List<Optional<byte[]>> row : rows()) {
            boolean same = cursor.next();
            for (int column = 0; same && column < row.size(); column++) {
                Optional<String> found = cursor.isNull(column) ? Optional.empty() : Optional.of(cursor.text(column));
                same = found.equals(row.get(column).map(bytes -> new String(bytes, UTF_8)));
            }
            if (!same) {
                throw new IllegalStateException("A codec has lost or changed a row.");
            }
        }
    }

    private static Optional<byte[]> value(String text) {
        return Optional.of(text.getBytes(UTF_8));
    }
}
