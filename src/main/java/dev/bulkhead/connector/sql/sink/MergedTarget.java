package dev.bulkhead.connector.sql.sink;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.sql.dialect.ExistingTable;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.DataSaveMode;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Step;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A target that several tables go to. The first of them to start creates or admits it; all then add their rows. */
final class MergedTarget {
    private final Workshop shop;
    private final String run;
    private @Nullable ExistingTable table;
    private boolean admitted;

    MergedTarget(Workshop shop, String run, Optional<ExistingTable> present) {
        this.shop = shop;
        this.run = run;
        this.table = present.orElse(null);
    }

    /** Takes note of a later inspection. A target that has gone is created again. */
    synchronized void refresh(Optional<ExistingTable> present) {
        table = present.orElse(null);
        admitted &= table != null;
    }

    /** How the table would be loaded as things stand. */
    synchronized Load preview(TableSchema source, Destination destination) {
        return table == null
                ? new NewTableLoad(shop, source, destination, Optional.empty())
                : asItIs(source, destination, table);
    }

    private ExistingTableLoad asItIs(TableSchema source, Destination destination, ExistingTable target) {
        return new ExistingTableLoad(
                shop, MissingColumns.of(shop, source, destination, target).remainder(), destination, target);
    }

    /** Commits what has to happen once for all the tables, and says how this one is loaded. */
    synchronized Load enter(Connection connection, TableSchema source, Destination destination) throws SQLException {
        if (!admitted) {
            TablePath target = destination.target();
            Once once = admission(target);
            // An earlier try may have lost its connection halfway through creating it, or just after.
            TablePath creator = Leftovers.creatorOf(destination);
            shop.leftovers().discard(connection, creator);

            if (table == null && !shop.dialect().exists(connection, target)) {
                create(connection, preview(source, destination), creator);
            }
            table = table != null ? table : shop.dialect().describe(connection, target);
            DataRule rule = asItIs(source, destination, table).rule();
            once.run(connection, same -> {
                rule.admit(same);
                rule.runCustomSql(same);
            });
            admitted = true;
        }
        table = MissingColumns.of(shop, source, destination, requireNonNull(table))
                .add(connection);
        return new ExistingTableLoad(shop, source, destination, table);
    }

    /**
     * The same for a table without a key in a streaming job, whose earlier rows could not be told from those of the others.
     *
     * @param copy is done once the table has arrived in this run
     */
    synchronized Load enterOnce(Connection connection, TableSchema source, Destination destination, Once copy)
            throws SQLException {
        boolean again = copy.isDone(connection)
                || (destination.dataSaveMode().equals(Optional.of(DataSaveMode.DROP_DATA))
                        && !admission(destination.target()).isDone(connection));
        if (again
                && table != null
                && DataRule.holdsRows(
                        connection, table, destination.target(), shop.dialect().identifiers())) {
            throw Refusal.ofTable(
                    "it has no key and shares the target " + destination.target()
                            + " with other tables, so a fresh copy would double its rows",
                    "Stop the job, empty the target, and run it with --fresh");
        }
        return enter(connection, source, destination);
    }

    private void create(Connection connection, Load load, TablePath creator) throws SQLException {
        load.prepare(connection, false);
        shop.journal().around(Step.COMPLETE, () -> load.complete(connection));
        Edit struckOff = shop.leftovers().struckOff(creator);
        shop.leftovers().release(creator);
        shop.journal().commit(connection, Step.RUN_ONCE, struckOff);
    }

    private Once admission(TablePath target) {
        return Once.in(shop.journal(), run, "merge into " + target);
    }
}
