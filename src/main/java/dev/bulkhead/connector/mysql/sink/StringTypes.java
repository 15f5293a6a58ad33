package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.TableSchema;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.ToLongFunction;

/** Fits another system's text and bytes into InnoDB's limits on the size of a key and of a row. */
final class StringTypes {
    static final int KEY_BYTES = 3072;

    /** The widest type that is no string, a decimal of 65 digits. */
    static final int OTHER_BYTES = 32;

    private static final int ROW_BYTES = 65_000;
    private static final int PAGE_BYTES = 7_800;
    private static final int LONGEST_FIXED = 255;
    private static final int POINTER_BYTES = 41;
    private static final long UNLIMITED = Integer.MAX_VALUE;

    private final Map<String, Integer> keyLengths = new HashMap<>();
    private final Set<String> demoted = new HashSet<>();

    StringTypes(TableSchema table) {
        shareKey(table, table.key(), true);
        table.foreignKeys().forEach(key -> shareKey(table, key.columns(), true));
        // A foreign key may point at any unique key, and cannot point at a text or blob.
        table.indexes().stream()
                .filter(index -> index.unique() && index.portable())
                .forEach(index -> shareKey(table, index.columns(), false));
        demote(table, ROW_BYTES, this::bytesInRow);
        demote(
                table,
                PAGE_BYTES,
                column -> bytesInRow(column) > LONGEST_FIXED + 2 ? POINTER_BYTES : bytesInRow(column));
    }

    static boolean isString(DataType type) {
        Kind kind = type.kind();
        return kind == Kind.BIT
                ? type.size() == 0 || type.size() > Long.SIZE
                : kind.isText() || kind.isBytes() || kind == Kind.VARBIT || kind == Kind.JSON || kind == Kind.OTHER;
    }

    static int bytesPerUnit(DataType type) {
        return type.kind().isBytes() ? 1 : 4;
    }

    /** Narrow columns get all that they declare, and the wide ones share the rest. */
    private void shareKey(TableSchema table, List<String> names, boolean narrowsDeclared) {
        List<Column> parts = names.stream()
                .flatMap(name -> table.column(name).stream())
                .sorted(Comparator.comparingLong(StringTypes::declaredBytes))
                .toList();
        long room = KEY_BYTES;
        for (int at = 0; at < parts.size(); at++) {
            Column column = parts.get(at);
            long share = Math.min(declaredBytes(column), room / (parts.size() - at));
            room -= share;
            if (isString(column.type()) && (narrowsDeclared || share == declaredBytes(column) || isUnlimited(column))) {
                keyLengths.merge(column.name(), (int) share / bytesPerUnit(column.type()), Math::min);
            }
        }
    }

    /** Moves the widest columns out of the row until the rest fits. */
    private void demote(TableSchema table, int limit, ToLongFunction<Column> bytes) {
        long total = table.columns().stream().mapToLong(bytes).sum();
        List<Column> widestFirst = table.columns().stream()
                .filter(column -> isString(column.type()) && !isKey(column))
                .sorted(Comparator.comparingLong(bytes).reversed())
                .toList();
        for (Column column : widestFirst) {
            if (total > limit && bytes.applyAsLong(column) > POINTER_BYTES) {
                total -= bytes.applyAsLong(column) - POINTER_BYTES;
                demoted.add(column.name());
            }
        }
    }

    private long bytesInRow(Column column) {
        if (isKey(column)) {
            return (long) length(column) * bytesPerUnit(column.type()) + 2;
        }
        return isUnlimited(column) || isDemoted(column) ? POINTER_BYTES : declaredBytes(column) + 2;
    }

    private static long declaredBytes(Column column) {
        DataType type = column.type();
        if (isString(type)) {
            return type.size() == 0 ? UNLIMITED : (long) type.size() * bytesPerUnit(type);
        }
        return switch (type.kind()) {
            case UUID -> 36 * 4;
            case DECIMAL -> type.size() > 65 || type.scale() > 30 ? 4L * (type.size() + 3) : OTHER_BYTES;
            default -> Long.BYTES;
        };
    }

    private static boolean isUnlimited(Column column) {
        return isString(column.type()) && column.type().size() == 0;
    }

    private int length(Column column) {
        return keyLengths.getOrDefault(column.name(), column.type().size());
    }

    boolean isKey(Column column) {
        return keyLengths.containsKey(column.name());
    }

    boolean isDemoted(Column column) {
        return demoted.contains(column.name());
    }

    /** Whether it holds less than the source's column, so that it can be part of a key. */
    boolean isNarrowed(Column column) {
        return length(column) != column.type().size();
    }

    String of(Column column) {
        Kind kind = column.type().kind();
        int length = length(column);
        if (length == 0 || isDemoted(column)) {
            long bytes = declaredBytes(column);
            return (bytes < 1 << 16 ? "" : bytes < 1 << 24 ? "medium" : "long") + (kind.isBytes() ? "blob" : "text");
        }
        boolean fixed = (kind == Kind.CHAR || kind == Kind.BINARY) && length <= LONGEST_FIXED && !isNarrowed(column);
        return (fixed ? "" : "var") + (kind.isBytes() ? "binary(" : "char(") + length + ")";
    }
}
