package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.dialect.ChangePlan;
import dev.bulkhead.connector.sql.dialect.Dictation;
import dev.bulkhead.connector.sql.dialect.ExistingTable;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.fit.ColumnMatch;
import dev.bulkhead.connector.sql.fit.RowFits;
import dev.bulkhead.connector.sql.fit.ValueFit;
import dev.bulkhead.connector.sql.fit.WantedTypes;
import dev.bulkhead.model.Changes;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.ChangeWriter;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Follower;
import dev.bulkhead.plugin.JointWriter;
import dev.bulkhead.plugin.RowMissingException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** An existing target of a SQL sink, paired with its source's changes by the rules of a copy. */
final class SqlFollower implements Follower {
    private final Workshop shop;
    private final Destination destination;
    private final ExistingTable target;
    private final Caution caution;
    private final RowLayout layout;
    private final ChangePlan plan;
    private final RowFits fits;
    private final boolean unindexed;

    /** The table's {@code caution} outlasts it. */
    SqlFollower(
            Workshop shop,
            TableSchema table,
            List<String> identity,
            Destination destination,
            ExistingTable target,
            Caution caution) {
        this.shop = shop;
        this.destination = destination;
        this.target = target;
        this.caution = caution;
        if (!target.rollsBack()) {
            throw Refusal.ofTable(
                    "the target " + destination.target()
                            + " has no transactions, so a change could reach it twice or in part",
                    "Give it a storage engine that has them, such as InnoDB");
        }
        List<TargetColumn> paired = ColumnMatch.byName(table, destination, target.columns(), shop.dialect());
        ColumnMatch match = new ColumnMatch(table, destination, paired, shop.dialect(), false);
        List<Column> sources = new ArrayList<>(match.layout().columns());
        List<TargetColumn> columns = new ArrayList<>(match.targets());
        for (String name : identity) {
            TargetColumn column = paired.get(table.columnNames().indexOf(name));
            if (column.computed()) {
                sources.add(table.require(name));
                columns.add(column);
            }
        }
        RowFormat format = match.layout().format().opaque()
                ? RowFormat.TEXT
                : match.layout().format();
        List<String> names = columns.stream().map(TargetColumn::name).toList();
        List<String> finding = identity.isEmpty() ? names : widened(match.translate(identity), match);
        layout = new RowLayout(format, List.copyOf(sources));
        plan = new ChangePlan(
                destination.target(),
                List.copyOf(columns),
                finding.stream().map(names::indexOf).toList(),
                !identity.isEmpty(),
                format);
        WantedTypes wanted = new WantedTypes(table, destination, shop.dialect());
        fits = new RowFits(
                plan.of(plan.columns()),
                IntStream.range(0, columns.size())
                        .mapToObj(at -> ValueFit.between(sources.get(at), columns.get(at)))
                        .toList(),
                at -> wanted.misfit(sources.get(at), columns.get(at)));
        unindexed = !target.hasIndexOn(finding);
        if (unindexed && plan.unique()) {
            warnOfScans();
        }
    }

    /** A table without an identity that only grows, such as a log's, never has to find a row. */
    void notice(Changes changes) {
        if (unindexed && !plan.unique() && changes.ops().stream().anyMatch(op -> op != Changes.Op.INSERT)) {
            warnOfScans();
        }
    }

    private void warnOfScans() {
        shop.warnings()
                .warn(
                        destination.source(),
                        "The target has no index to find rows by, so updates and deletions read all of it.");
    }

    /** Where a merged target's key adds columns, as for shards, the identity alone would find other tables' rows too. */
    private List<String> widened(List<String> identity, ColumnMatch match) {
        List<String> key = match.key(target.primaryKey());
        return destination.merged() && key.containsAll(identity) ? key : identity;
    }

    @Override
    public RowLayout layout() {
        return layout;
    }

    @Override
    public ChangeWriter open() throws SQLException {
        ConnectionPool.Lease lease = shop.journal().lease();
        try {
            begin(lease.connection());
            return new SqlChangeWriter(shop, this, lease);
        } catch (SQLException | RuntimeException failure) {
            lease.close();
            throw failure;
        }
    }

    @Override
    public Optional<JointWriter.Share> share(Changes changes) throws SQLException {
        boolean ordinary =
                refusesDoubles() && !caution.isWary() && !changes.ops().contains(Changes.Op.TRUNCATE);
        Optional<Dictation> dictation = ordinary ? target.dictation(plan) : Optional.empty();
        if (dictation.isEmpty()) {
            return Optional.empty();
        }
        try (FoldWriter writer = new FoldWriter(plan, fits, dictation.get(), dictation.get()::insert)) {
            Steps steps = new Steps(changes, plan);
            writer.write(steps, 0, steps.size(), FoldWriter.Manner.BOLD);
            return dictation.get().finish();
        } catch (Refusal | RowMissingException troublesome) {
            // The table's own transaction knows what to do about it.
            return Optional.empty();
        }
    }

    void begin(Connection connection) throws SQLException {
        target.beginChanges(connection);
        if (caution.defersNothing()) {
            shop.dialect().checkAtOnce(connection);
        }
    }

    ChangePlan plan() {
        return plan;
    }

    FoldWriter writer(Connection connection) throws SQLException {
        return new FoldWriter(
                plan, fits, target.editor(connection, plan), new Inserter(connection, shop.dialect(), plan));
    }

    /** Whether the target objects at once to a second row with an identity. */
    boolean refusesDoubles() {
        return plan.unique() && target.isUniqueOn(plan.identityNames());
    }

    /** Whether deleting a row and adding it again loses nothing. */
    boolean mayRenewRows() {
        return !target.hasColumnsBesides(plan.columns());
    }

    /** Removes all rows, unless some may be other tables'. */
    boolean truncate(Connection connection) throws SQLException {
        if (destination.hasOtherTables()) {
            shop.warnings()
                    .warn(
                            destination.source(),
                            "It was truncated, but its rows stay in the target, which merges several tables.");
            return false;
        }
        target.clear(connection);
        return true;
    }

    Caution caution() {
        return caution;
    }
}
