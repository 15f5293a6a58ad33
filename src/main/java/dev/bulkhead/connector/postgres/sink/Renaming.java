package dev.bulkhead.connector.postgres.sink;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts the target's column names into SQL that the source's catalog wrote, which quotes every name with a capital. */
final class Renaming {

    private static final String NAME = "\"(?:[^\"]|\"\")*+\"";

    /** Texts, types, collations and functions are matched only to be passed over. */
    private static final Pattern TOKEN =
            Pattern.compile("'[^']*+'|(?:\\.|::|COLLATE )" + NAME + "|" + NAME + "[.(]|(" + NAME + ")");

    private Renaming() {}

    static String apply(String sql, TableSchema table, Destination destination) {
        return TOKEN.matcher(sql).replaceAll(token -> {
            String renamed = table.columnNames().stream()
                    .filter(name -> Pg.quote(name).equals(token.group(1)))
                    .findFirst()
                    .map(name -> Pg.quote(Pg.NAMES.fit(destination.rename(name))))
                    .orElse(token.group());
            return Matcher.quoteReplacement(renamed);
        });
    }
}
