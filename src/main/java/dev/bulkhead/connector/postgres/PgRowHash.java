package dev.bulkhead.connector.postgres;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.sql.RowHash;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Kind;
import java.util.List;

/**
 * Hashes the bytes of a row's binary form. The types' own hash functions would not do: they agree wherever {@code =}
 * does, as for 1.0 and 1.00, and fold a bigint's halves into one.
 */
record PgRowHash(Description description) implements RowHash {

    @Override
    public String product() {
        return PostgresConnector.NAME;
    }

    /** Before version 18, an array is the only way to the hash function of bytea. */
    @Override
    public String of(List<Column> columns, int seed) {
        return columns.stream()
                .map(this::value)
                .collect(joining(", ", "hash_array_extended(ARRAY[record_send(ROW(", "))], " + seed + ")"));
    }

    /**
     * The binary form names each value's type, and has text in the client's encoding, which a parallel worker does not
     * know. So types whose number or encoding may differ between servers are turned into ones that cannot.
     */
    private String value(Column column) {
        String name = Pg.quote(column.name());
        Kind kind = column.type().kind();
        if (kind.isInteger()) {
            return name + "::int8";
        }
        boolean binary = description.ordinary().contains(column.name())
                && !kind.isText()
                && kind != Kind.JSON
                && kind != Kind.OTHER;
        return binary ? name : "convert_to(" + name + "::text, 'UTF8')";
    }
}
