package dev.bulkhead.connector.sql.fit;

import dev.bulkhead.connector.sql.dialect.Inclusion;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.dialect.WantedColumn;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The types that a created target would have, as evidence against one that exists. They are worked out only once needed. */
public final class WantedTypes {
    private final TableSchema table;
    private final Destination destination;
    private final SinkDialect dialect;
    private final Map<String, Optional<TargetColumn>> known = new ConcurrentHashMap<>();

    public WantedTypes(TableSchema table, Destination destination, SinkDialect dialect) {
        this.table = table;
        this.destination = destination;
        this.dialect = dialect;
    }

    /** For a column that the target lacks, and would call so. */
    Evidence.Field missing(Column source, String name) {
        return new Evidence.Field(name, of(source).map(TargetColumn::nativeType).orElse(""), true);
    }

    /** For a value that the target's column does not hold. Where that has the wanted type or a wider one, the row is to blame. */
    public Evidence misfit(Column source, TargetColumn held) {
        return of(source)
                .filter(wanted -> !wanted.nativeType().equalsIgnoreCase(held.nativeType()))
                .filter(wanted ->
                        Inclusion.holds(wanted.type(), held.type()) || !Inclusion.holds(held.type(), wanted.type()))
                .map(wanted -> new Evidence.Field(held.name(), wanted.nativeType(), keeps(wanted.type(), held.type())))
                .map(field -> wanting(Cause.NARROW_COLUMN, List.of(field)))
                .orElse(Evidence.of(Cause.BAD_ROW).in(held.name()));
    }

    /** Only a type with a schema in its name is not built in. */
    Evidence wanting(Cause cause, List<Evidence.Field> columns) {
        boolean own = table.dialect().equals(dialect.name())
                && columns.stream().anyMatch(column -> column.type().contains("."));
        return Evidence.of(cause).in(columns).after(own ? table.prerequisites() : List.of());
    }

    /** To or from an instant, the values would shift with the zone of the session that converts them. */
    private static boolean keeps(DataType wanted, DataType held) {
        return Inclusion.holds(wanted, held) && (wanted.kind() == Kind.INSTANT) == (held.kind() == Kind.INSTANT);
    }

    private Optional<TargetColumn> of(Column source) {
        return known.computeIfAbsent(source.name(), name -> {
            try {
                return Optional.of(
                        WantedColumn.of(source, table, destination, dialect).target());
            } catch (Refusal noType) {
                return Optional.empty();
            }
        });
    }
}
