package dev.bulkhead.connector.postgres.catalog;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.RowHash;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Hashes each column under a seed of its own, and then the results together. That takes a third of the time of hashing
 * the row's text. Most types' own hash functions would not do: they agree wherever {@code =} does, as for 1.0 and 1.00.
 *
 * @param utf8 whether the database keeps its text in UTF-8
 */
public record PgRowHash(boolean utf8) implements RowHash {

    @Override
    public String product() {
        return Pg.DIALECT;
    }

    @Override
    public String of(List<Column> columns, int seed) {
        List<String> hashes = new ArrayList<>();
        List<String> binary = new ArrayList<>();
        for (Column column : columns) {
            String name = Pg.quote(column.name());
            Kind kind = column.type().kind();
            asBytes(name, kind)
                    .ifPresentOrElse(
                            binary::add,
                            () -> hashes.add("coalesce(" + hash(name, kind, seed + 1L + hashes.size()) + ", 0)"));
        }
        if (!binary.isEmpty()) {
            hashes.add(hashOfBytes(String.join(", ", binary), seed));
        }
        // Without this last step, a value could move to another row and leave the sum as it was.
        return "hashint4extended(0, " + String.join(" # ", hashes) + ")";
    }

    private static Optional<String> asBytes(String name, Kind kind) {
        return Optional.ofNullable(
                switch (kind) {
                    case DECIMAL -> "numeric_send(" + name + "::numeric)";
                    case REAL -> "float4send(" + name + ")";
                    case DOUBLE -> "float8send(" + name + ")";
                    case DATE -> "date_send(" + name + ")";
                    case TIME -> "time_send(" + name + ")";
                    case TIMESTAMP -> "timestamp_send(" + name + ")";
                    case INSTANT -> "timestamptz_send(" + name + ")";
                    case UUID -> "uuid_send(" + name + ")";
                    case VARBINARY -> name + "::bytea";
                    default -> null;
                });
    }

    private String hash(String name, Kind kind, long seed) {
        if (kind.isInteger()) {
            // A bigint's own hash folds its halves into one.
            return "hashint8extended(" + name + "::int8, hashint4extended((" + name + "::int8 >> 32)::int4, " + seed
                    + "))";
        }
        if (kind == Kind.BOOLEAN) {
            return "hashint4extended(" + name + "::bool::int4, " + seed + ")";
        }
        // Both give the same number, since an array's hash is 31 more than that of its only element.
        return utf8
                ? "hashtextextended(" + name + "::text COLLATE \"C\", " + seed + ")"
                : hashOfBytes("convert_to(" + name + "::text, 'UTF8')", seed) + " - 31";
    }

    /** Before version 18, an array is the only way to the hash function of bytea. */
    private static String hashOfBytes(String values, long seed) {
        return "hash_array_extended(ARRAY[" + values + "], " + seed + ")";
    }
}
