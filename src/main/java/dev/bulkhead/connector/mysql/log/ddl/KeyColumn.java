package dev.bulkhead.connector.mysql.log.ddl;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.model.Index;
import java.util.ArrayList;
import java.util.List;

/** A column of a unique index, and what follows its name there: a prefix's length, or DESC. */
record KeyColumn(String name, String suffix) {
    /** Takes apart an index of {@code CatalogKeys} that has no expressions. */
    static List<KeyColumn> of(Index index) {
        List<KeyColumn> parts = new ArrayList<>();
        String sql = index.sql();
        int at = sql.indexOf('`');
        for (String name : index.columns()) {
            at += Syntax.NAMES.quote(name).length();
            int comma = sql.indexOf(", ", at);
            parts.add(new KeyColumn(name, sql.substring(at, comma < 0 ? sql.length() - 1 : comma)));
            at = comma + 2;
        }
        return parts;
    }

    static Index index(String name, List<KeyColumn> parts) {
        return new Index(
                name,
                parts.stream().map(KeyColumn::name).toList(),
                true,
                true,
                false,
                parts.stream()
                        .map(part -> Syntax.NAMES.quote(part.name()) + part.suffix())
                        .collect(joining(", ", "UNIQUE INDEX (", ")")));
    }
}
