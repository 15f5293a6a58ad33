package dev.bulkhead.plugin;

import dev.bulkhead.model.Column;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The types that the user wants in a created table, in the sink's SQL.
 *
 * @param bySourceType keyed by a source type in lower case, with or without its size: {@code tinyint(1)}, {@code numeric}
 * @param byColumn keyed by a source column's name
 */
public record TypeOverrides(Map<String, String> bySourceType, Map<String, String> byColumn) {

    public static final TypeOverrides NONE = new TypeOverrides(Map.of(), Map.of());

    private static final Pattern SIZE = Pattern.compile("\\(.*\\)");

    public Optional<String> of(Column column) {
        String type = byColumn.get(column.name());
        if (type == null && !bySourceType.isEmpty()) {
            String source = column.nativeType().toLowerCase(Locale.ROOT);
            type = bySourceType.getOrDefault(
                    source, bySourceType.get(SIZE.matcher(source).replaceAll("")));
        }
        return Optional.ofNullable(type);
    }
}
