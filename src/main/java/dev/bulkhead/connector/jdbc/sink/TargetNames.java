package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.jdbc.vendor.Catalog;
import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Finds the name under which a target is stored. A new table keeps its spelling, but one that was created without
 * quotes has been folded, so that {@code orders} also means an existing {@code ORDERS}.
 */
final class TargetNames {
    private final Identifiers names;
    private final UnaryOperator<String> fold;
    private final Map<String, Set<String>> tablesBySchema = new HashMap<>();
    private final boolean caseBlind;

    TargetNames(Connection connection, Catalog catalog) throws SQLException {
        DatabaseMetaData meta = connection.getMetaData();
        names = catalog.names();
        caseBlind = !meta.supportsMixedCaseQuotedIdentifiers();
        if (meta.storesUpperCaseIdentifiers()) {
            fold = name -> name.toUpperCase(Locale.ROOT);
        } else {
            fold = meta.storesLowerCaseIdentifiers() ? name -> name.toLowerCase(Locale.ROOT) : name -> name;
        }
        catalog.schemas(connection).forEach(schema -> tablesBySchema.put(schema, new HashSet<>()));
        for (TablePath table : catalog.relations(connection).keySet()) {
            tablesBySchema
                    .computeIfAbsent(table.schema(), schema -> new HashSet<>())
                    .add(table.table());
        }
    }

    TablePath fit(TablePath wanted) {
        String schema = among(tablesBySchema.keySet(), names.fit(wanted.schema()));
        return new TablePath(schema, among(tablesBySchema.getOrDefault(schema, Set.of()), names.fit(wanted.table())));
    }

    private String among(Set<String> present, String name) {
        if (present.contains(name)) {
            return name;
        }
        if (caseBlind) {
            return present.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name);
        }
        return present.contains(fold.apply(name)) ? fold.apply(name) : name;
    }
}
