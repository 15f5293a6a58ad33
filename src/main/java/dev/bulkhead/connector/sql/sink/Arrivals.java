package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.dialect.ExistingTable;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.connector.sql.fit.ColumnMatch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.ForeignKey;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** The tables that have arrived, and the foreign keys that can therefore be added between them. */
final class Arrivals {

    private record Arrival(
            TableSchema source, Destination destination, ColumnMatch match, boolean created, boolean bare) {}

    private final SinkDialect dialect;
    private final Warnings warnings;
    private final Map<TablePath, Arrival> arrived = new ConcurrentSkipListMap<>();

    Arrivals(SinkDialect dialect, Warnings warnings) {
        this.dialect = dialect;
        this.warnings = warnings;
    }

    void add(TableSchema source, Destination destination, Load load) {
        arrived.put(
                source.path(),
                new Arrival(
                        source,
                        destination,
                        load.match(),
                        load.creates() || destination.past().unlinked(),
                        load.creates()));
    }

    /** A table that an earlier process completed, and may have given its keys. */
    void addEarlier(TableSchema source, Destination destination, ExistingTable target, boolean created) {
        ColumnMatch match = new ColumnMatch(
                source,
                destination,
                ColumnMatch.byName(source, destination, target.columns(), dialect),
                dialect,
                false);
        arrived.put(
                source.path(),
                new Arrival(
                        source,
                        destination,
                        match,
                        created || destination.past().unlinked(),
                        false));
    }

    /** A key is added by the run that creates the later of its two tables. Between older tables it is the user's call. */
    void addForeignKeys(Connection connection) throws SQLException {
        for (Arrival child : arrived.values()) {
            for (ForeignKey key : child.source().foreignKeys()) {
                Arrival parent = arrived.get(key.parent());
                if (child.destination().merged()
                        || (parent != null && parent.destination().merged())) {
                    leftOut(child, key, "one of its tables is merged with others");
                } else if (parent == null && child.created()) {
                    leftOut(child, key, key.parent() + " did not arrive");
                } else if (parent != null && (child.created() || parent.created())) {
                    add(connection, child, key, parent);
                }
            }
        }
    }

    private void add(Connection connection, Arrival child, ForeignKey key, Arrival parent) throws SQLException {
        if (!key.clearedOnDelete().isEmpty() && !child.source().dialect().equals(dialect.name())) {
            leftOut(child, key, "the sink cannot limit " + key.onDelete() + " to some of its columns");
            return;
        }
        List<String> referred = key.parentColumns().stream()
                .flatMap(name -> parent.source().columns().stream()
                        .filter(column -> column.copies(name))
                        .limit(1))
                .map(Column::name)
                .toList();
        if (referred.size() < key.parentColumns().size()) {
            leftOut(child, key, "not all of the columns that it refers to are copied as they are");
            return;
        }
        ForeignKey translated = new ForeignKey(
                dialect.identifiers().fit(child.destination().rename(key.name())),
                child.match().translate(key.columns()),
                parent.destination().target(),
                parent.match().translate(referred),
                key.matchFull(),
                key.onUpdate(),
                key.onDelete(),
                key.deferral(),
                child.match().translate(key.clearedOnDelete()));
        try {
            if (child.bare()
                    || !dialect.referring(connection, child.destination().target(), translated.parent())
                            .containsAll(translated.columns())) {
                dialect.addForeignKey(connection, child.destination().target(), translated);
            }
            connection.commit();
        } catch (SQLException refused) {
            connection.rollback();
            leftOut(
                    child,
                    key,
                    warnings.quote(String.valueOf(refused.getMessage())
                            .lines()
                            .findFirst()
                            .orElse("")));
        }
    }

    private void leftOut(Arrival child, ForeignKey key, String reason) {
        warnings.warn(child.source().path(), "Left out: foreign key " + key.name() + " (" + reason + ").");
    }
}
