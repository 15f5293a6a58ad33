package dev.bulkhead.connector.jdbc.source;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.jdbc.vendor.H2Vendor;
import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.RowHash;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Kind;
import java.util.List;

/** Hashes rows with H2's own functions. */
record H2RowHash(Identifiers names) implements RowHash {

    @Override
    public String product() {
        return H2Vendor.NAME;
    }

    /** Two arrays can have one text, and a Java object or a large one has none to rely on. */
    @Override
    public boolean covers(Column column) {
        Kind kind = column.type().kind();
        return kind != Kind.OTHER
                && kind != Kind.UNSUPPORTED
                && !column.nativeType().contains("OBJECT");
    }

    @Override
    public String of(List<Column> columns, int seed) {
        return columns.stream()
                .map(this::spell)
                .collect(
                        joining(" || ", "CAST(CAST(HASH('SHA-256', '" + seed + ":' || ", ") AS BINARY(8)) AS BIGINT)"));
    }

    private String spell(Column column) {
        String name = names.quote(column.name());
        String value = column.type().kind().isBytes() ? name : "CAST(" + name + " AS VARCHAR)";
        return "CASE WHEN " + name + " IS NULL THEN '-' ELSE CONCAT(RAWTOHEX(" + value + "), ',') END";
    }
}
