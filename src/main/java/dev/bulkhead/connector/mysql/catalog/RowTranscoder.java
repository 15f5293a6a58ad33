package dev.bulkhead.connector.mysql.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Excerpt;
import dev.bulkhead.connector.sql.Salvage;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.model.Scope;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns rows of the text protocol into rows of a batch, with a codec for each column that is chosen once. */
public final class RowTranscoder {
    private static final int NULL = 0xfb;

    /** A further value at the end of each row, by which the server says that it cannot deliver a column's faithfully. */
    private record Guard(int column, String condition, String reason, String hint) {}

    private final List<Column> columns;
    private final List<String> key;
    private final ValueCodecs.Codec[] codecs;
    private final List<String> expressions = new ArrayList<>();
    private final List<Guard> guards = new ArrayList<>();
    private final int[] starts;
    private final int[] ends;
    private final long[] zeroDates;

    public RowTranscoder(RowLayout layout, List<String> key) {
        this.columns = layout.columns();
        this.key = key;
        this.codecs = new ValueCodecs.Codec[columns.size()];
        this.zeroDates = new long[columns.size()];
        boolean keepsDates = layout.format().equals(Syntax.OWN_FORMAT);
        for (int at = 0; at < codecs.length; at++) {
            int column = at;
            codecs[at] = ValueCodecs.of(columns.get(at), keepsDates, () -> zeroDates[column]++);
            expressions.add(expression(at));
        }
        guards.forEach(guard -> expressions.add(guard.condition()));
        starts = new int[expressions.size()];
        ends = new int[expressions.size()];
    }

    private String expression(int at) {
        Column column = columns.get(at);
        String name = Syntax.NAMES.quote(column.name());
        NativeType type = NativeType.parse(column.nativeType());
        if (column.type().kind().isText() && !isAlwaysUnicode(column.collation())) {
            guards.add(new Guard(
                    at,
                    lacksCharacters(name),
                    "it holds bytes that are no characters of its character set",
                    "Fix the row at the source, or read the column as bytes with CAST(… AS BINARY) in a query"));
        }
        if (type.is("longtext") || type.is("longblob")) {
            // The driver takes in a whole row before its size can be seen.
            String tooLong = "LENGTH(" + name + ") > " + Batch.MAX_ROW_BYTES;
            guards.add(new Guard(
                    at,
                    tooLong,
                    "it takes more than " + (Batch.MAX_ROW_BYTES >> 20) + " MB, the limit with this much memory",
                    "Raise the heap (JAVA_OPTS=-Xmx4g), or leave the column out"));
            return "IF(" + tooLong + ", NULL, " + name + ")";
        }
        // The server prints only six digits of a float, and all of a double.
        return type.is("float") ? name + " * 1e0" : type.is("bit") ? "CAST(" + name + " AS UNSIGNED)" : name;
    }

    /** In other character sets some bytes have no Unicode character, and the server sends a question mark for them. */
    private static boolean isAlwaysUnicode(@Nullable String collation) {
        return collation != null && (collation.startsWith("utf8") || collation.startsWith("latin1_"));
    }

    /** The condition that a text has such bytes. */
    public static String lacksCharacters(String text) {
        return "CHAR_LENGTH(REPLACE(" + text + ", '?', '')) <> CHAR_LENGTH(REPLACE(CONVERT(" + text
                + " USING utf8mb4), '?', ''))";
    }

    public String selectList() {
        return String.join(", ", expressions);
    }

    public void transcode(byte[] row, RowEncoder out) {
        locate(row);
        for (int at = codecs.length; at < starts.length; at++) {
            if (starts[at] >= 0 && row[starts[at]] == '1') {
                Guard guard = guards.get(at - codecs.length);
                throw refuse(row, guard.column(), guard.reason(), guard.hint());
            }
        }
        int at = 0;
        try {
            for (; at < codecs.length; at++) {
                if (starts[at] < 0) {
                    out.nullValue();
                } else {
                    codecs[at].write(row, starts[at], ends[at], out);
                }
            }
        } catch (IllegalArgumentException misfit) {
            throw refuse(
                    row,
                    at,
                    "the value " + shown(row, at) + " " + misfit.getMessage(),
                    "Fix the row at the source, or convert the column in a query");
        }
        out.endRow();
    }

    /** What can be had of the row that was just refused. */
    public RowValues salvage(byte[] row) {
        Set<Integer> guarded = new HashSet<>();
        for (int at = codecs.length; at < starts.length; at++) {
            if (starts[at] >= 0 && row[starts[at]] == '1') {
                guarded.add(guards.get(at - codecs.length).column());
            }
        }
        long[] counted = zeroDates.clone();
        RowValues values = Salvage.of(
                codecs.length,
                (at, out) -> {
                    if (guarded.contains(at)) {
                        throw new IllegalArgumentException("is not at hand");
                    } else if (starts[at] < 0) {
                        out.nullValue();
                    } else {
                        codecs[at].write(row, starts[at], ends[at], out);
                    }
                },
                at -> starts[at] < 0 ? "" : shown(row, at));
        System.arraycopy(counted, 0, zeroDates, 0, counted.length);
        return values;
    }

    /** Each value follows its length: one byte, or a marker and two, three or eight. */
    private void locate(byte[] row) {
        int at = 0;
        for (int field = 0; field < starts.length; field++) {
            int length = row[at++] & 0xff;
            if (length == NULL) {
                starts[field] = -1;
                continue;
            }
            if (length > NULL) {
                int width = length == 0xfc ? 2 : length == 0xfd ? 3 : 8;
                length = 0;
                for (int place = Math.min(width, Integer.BYTES) - 1; place >= 0; place--) {
                    length = length << 8 | (row[at + place] & 0xff);
                }
                at += width;
            }
            starts[field] = at;
            at += length;
            ends[field] = at;
        }
    }

    /** How many were read as NULL so far, in the columns that had any. */
    public Map<String, Long> zeroDates() {
        return IntStream.range(0, zeroDates.length)
                .filter(at -> zeroDates[at] > 0)
                .boxed()
                .collect(Collectors.toMap(at -> columns.get(at).name(), at -> zeroDates[at]));
    }

    private Refusal refuse(byte[] row, int column, String reason, String hint) {
        List<String> names = columns.stream().map(Column::name).toList();
        return new Refusal(
                        Scope.ROW,
                        WritePlan.locate(names, key, at -> shown(row, at), names.get(column)) + ": " + reason,
                        hint)
                .in(names.get(column));
    }

    private String shown(byte[] row, int column) {
        if (starts[column] < 0) {
            return "NULL";
        }
        int length = Math.min(ends[column] - starts[column], 256);
        return Excerpt.of(
                columns.get(column).type().kind().isBytes()
                        ? "\\x" + HexFormat.of().formatHex(row, starts[column], starts[column] + length)
                        : new String(row, starts[column], length, UTF_8));
    }
}
