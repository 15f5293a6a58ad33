package dev.bulkhead.soak;

import java.util.List;

/** A sort of table. Each has the columns {@code id}, {@code n}, {@code note} and {@code narrow}, which never change. */
enum Shape {
    PLAIN("id", 10),
    TYPED("id", 10),
    COMPOSITE("n, id", 10),
    KEYLESS("", 10),
    TOASTED("id", 3),
    /** Copied in chunks. */
    LARGE("id", 10_000),
    /** Only appended to, and without a key, so no later change covers up one that was lost or doubled. */
    LEDGER("", 10),
    /** No table's fault touches it, and only {@link Canaries} writes to it. */
    CANARY("id", 1),
    /** Only a {@link SourceSiege} writes to it, since its lock would hold up any writer, and all that writer's tables. */
    QUIET("id", 10);

    private final String key;
    private final int rows;

    Shape(String key, int rows) {
        this.key = key;
        this.rows = rows;
    }

    /** Empty if it has none. */
    String key() {
        return key;
    }

    int firstRows() {
        return rows;
    }

    /** Those of the further columns that it starts with. */
    List<Type> types() {
        return switch (this) {
            case PLAIN -> List.of(Type.INT, Type.WORD, Type.DECIMAL, Type.TIMESTAMP);
            case TYPED -> List.of(Type.BIGINT, Type.DOUBLE, Type.BOOLEAN, Type.BYTES, Type.DATE, Type.LINE);
            case COMPOSITE, KEYLESS, LARGE -> List.of(Type.WORD, Type.INT);
            case TOASTED -> List.of(Type.DOCUMENT, Type.INT);
            case LEDGER, QUIET -> List.of(Type.BIGINT);
            case CANARY -> List.of();
        };
    }
}
