package dev.bulkhead.job;

import dev.bulkhead.model.TablePath;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A target's schema or table name, which may take parts of the source's. */
public record NameTemplate(String text) {

    static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{(database|schema|table)_name}");

    /** Fills the placeholders in one pass, so that a name which looks like one stays a name. */
    public String render(String database, TablePath source) {
        return PLACEHOLDER
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        switch (match.group(1)) {
                            case "database" -> database;
                            case "schema" -> source.schema();
                            default -> source.table();
                        }));
    }

    /** Whether it gives differently named tables one name, which can only be meant as a merge. */
    public boolean ignoresTableName() {
        return !text.contains("${table_name}");
    }
}
