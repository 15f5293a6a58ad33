package dev.bulkhead.plugin;

import dev.bulkhead.model.TablePath;
import java.util.Locale;
import java.util.Optional;

/**
 * Where a table goes, and what happens to what is there.
 *
 * @param target a name that {@link Sink#fit} returned
 * @param merged whether other tables go there too
 * @param dataSaveMode empty unless the job names one; rows are then appended or upserted, but never doubled
 * @param customSql what {@link DataSaveMode#CUSTOM_PROCESSING} runs; it may use <code>${table}</code> for the target
 * @param lowerCase whether the names of columns, indexes and constraints are lower-cased
 */
public record Destination(
        TablePath source,
        TablePath target,
        boolean merged,
        SchemaSaveMode schemaSaveMode,
        Optional<DataSaveMode> dataSaveMode,
        Optional<String> customSql,
        boolean lowerCase,
        TypeOverrides types) {

    /** A source's name of a column, index or constraint, as the target should have it. */
    public String rename(String name) {
        return lowerCase ? name.toLowerCase(Locale.ROOT) : name;
    }

    public Destination withoutCustomSql() {
        return new Destination(
                source, target, merged, schemaSaveMode, dataSaveMode, Optional.empty(), lowerCase, types);
    }
}
