package dev.bulkhead.connector.mysql.sink;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.catalog.NativeType;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Spells a source table's indexes for its created target. */
final class IndexClauses {
    private static final int LONGEST_PREFIX = 255;

    private final Destination destination;
    private final boolean own;
    private final Map<String, ColumnDesign> columns = new HashMap<>();

    IndexClauses(TableSchema table, Destination destination, List<ColumnDesign> designs) {
        this.destination = destination;
        this.own = table.dialect().equals(Syntax.DIALECT);
        designs.forEach(design -> columns.put(design.source().name(), design));
    }

    String primaryKey(Index key) {
        // A key that a transform has renamed or declared may rest on a text that keeps its own type.
        List<TargetColumn> parts = targets(key);
        boolean cut = own
                && !hasOwnSql(key)
                && parts.stream()
                        .anyMatch(part -> NativeType.parse(part.nativeType()).isLob());
        return "PRIMARY KEY " + (cut ? withPrefixes(parts) : parts(key));
    }

    private List<TargetColumn> targets(Index index) {
        return index.columns().stream()
                .map(name -> requireNonNull(columns.get(name)).target())
                .toList();
    }

    String index(Index index) {
        String head = hasOwnSql(index)
                ? index.sql().substring(0, index.sql().indexOf('('))
                : index.unique() ? "UNIQUE " : "INDEX ";
        return head + Syntax.NAMES.quote(Syntax.NAMES.fit(destination.rename(index.name()))) + " " + parts(index);
    }

    private boolean hasOwnSql(Index index) {
        return own && !index.sql().isEmpty();
    }

    private String parts(Index index) {
        if (hasOwnSql(index)) {
            return index.sql().substring(index.sql().indexOf('('));
        }
        List<TargetColumn> parts = targets(index);
        // A unique prefix would refuse values that differ only later.
        return index.unique()
                ? "(" + Syntax.NAMES.list(parts.stream().map(TargetColumn::name).toList()) + ")"
                : withPrefixes(parts);
    }

    /** A list of key parts, in which strings are cut to what an index can hold. */
    static String withPrefixes(List<TargetColumn> parts) {
        long bytes = parts.stream().mapToLong(IndexClauses::bytes).sum();
        int share = Math.min(LONGEST_PREFIX, StringTypes.KEY_BYTES / parts.size() / 4);
        return parts.stream()
                .map(part -> {
                    NativeType type = NativeType.parse(part.nativeType());
                    boolean cut =
                            type.isLob() || (isSized(type) && type.length() > share && bytes > StringTypes.KEY_BYTES);
                    int prefix = type.name().startsWith("tiny") ? Math.min(share, LONGEST_PREFIX / 4) : share;
                    return Syntax.NAMES.quote(part.name()) + (cut ? "(" + prefix + ")" : "");
                })
                .collect(joining(", ", "(", ")"));
    }

    private static long bytes(TargetColumn part) {
        NativeType type = NativeType.parse(part.nativeType());
        if (type.isLob()) {
            return StringTypes.KEY_BYTES;
        }
        return isSized(type) ? (long) type.length() * StringTypes.bytesPerUnit(part.type()) : StringTypes.OTHER_BYTES;
    }

    private static boolean isSized(NativeType type) {
        return type.name().endsWith("char") || type.name().endsWith("binary");
    }
}
