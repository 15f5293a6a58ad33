package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.util.StringUtils;

/** The names that a table's columns have in a created target. */
record NewNames(Identifiers names, TableSchema table, Destination destination) {
    /** A string, or a quoted name that is not part of a longer path. */
    private static final Pattern TOKEN =
            Pattern.compile("'[^']*+'|(?:(?:U&)?\"[^\"]*+\")++(?:\\.(?:(?:U&)?\"[^\"]*+\")++)*+");

    String of(String column) {
        return names.fit(destination.rename(column));
    }

    String list(List<String> columns) {
        return names.list(columns.stream().map(this::of).toList());
    }

    /** Renames the columns in SQL from H2's catalog, which quotes every name. */
    String in(String sql) {
        Map<String, String> renamed = new HashMap<>();
        table.columnNames().forEach(name -> renamed.put(StringUtils.quoteIdentifier(name), names.quote(of(name))));
        return TOKEN.matcher(sql)
                .replaceAll(token -> Matcher.quoteReplacement(renamed.getOrDefault(token.group(), token.group())));
    }
}
