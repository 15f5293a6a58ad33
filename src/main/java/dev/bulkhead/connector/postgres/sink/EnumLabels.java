package dev.bulkhead.connector.postgres.sink;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Prerequisite;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Writes the statements that give an enum at the sink the labels that it lacks, each in its place. */
final class EnumLabels {
    private static final String LABELS = """
            SELECT ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid) AS labels
            FROM pg_type t JOIN pg_namespace n ON n.oid = typnamespace WHERE typtype = 'e' AND nspname = %s AND typname = %s""";

    private EnumLabels() {}

    /** Empty if it lacks none, or the sink has no such enum. */
    static Optional<String> additions(Connection connection, Prerequisite type) throws SQLException {
        List<String> statements = new ArrayList<>();
        Sql.query(
                connection,
                LABELS.formatted(
                        Pg.literal(type.name().schema()), Pg.literal(type.name().table())),
                row -> statements.addAll(additions(type, Pg.strings(row, "labels"))));
        return statements.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", statements));
    }

    private static List<String> additions(Prerequisite type, List<String> present) {
        List<String> statements = new ArrayList<>();
        String place = type.labels().stream()
                .filter(present::contains)
                .findFirst()
                .map(first -> " BEFORE " + Pg.literal(first))
                .orElse("");
        for (String label : type.labels()) {
            if (!present.contains(label)) {
                // Another table of this type may be adding it too.
                statements.add("ALTER TYPE " + Pg.quote(type.name()) + " ADD VALUE IF NOT EXISTS " + Pg.literal(label)
                        + place);
            }
            place = " AFTER " + Pg.literal(label);
        }
        return statements;
    }
}
