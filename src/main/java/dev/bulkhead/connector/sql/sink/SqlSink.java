package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Silence;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.ExistingTable;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.fit.ColumnMatch;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.SchemaChange;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Counterpart;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Follower;
import dev.bulkhead.plugin.Footprint;
import dev.bulkhead.plugin.JointWriter;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.TargetTable;
import dev.bulkhead.plugin.Warnings;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A SQL database as a sink. It leaves the SQL to its dialect. */
public final class SqlSink implements Sink {
    private final Workshop shop;
    private final ConnectionPool pool;
    private final SinkDialect dialect;
    private final Server server;
    private final Arrivals arrivals;
    private final Targets targets;
    private final Map<TablePath, Caution> cautions = new ConcurrentHashMap<>();
    private volatile Optional<String> jobWideSql = Optional.empty();
    private volatile boolean opensRun;
    private volatile boolean followed;
    private volatile boolean shared;
    private boolean durable;
    private volatile String run = "";

    /** The pool's connections must not commit by themselves. Closing the sink closes the pool. */
    public SqlSink(ConnectionPool pool, SinkDialect dialect, Server server, Warnings warnings) {
        this.shop = Workshop.of(pool, dialect, warnings);
        this.pool = pool;
        this.dialect = dialect;
        this.server = server;
        this.arrivals = new Arrivals(dialect, warnings);
        this.targets = new Targets(shop, arrivals);
    }

    @Override
    public Server server() {
        return server;
    }

    @Override
    public void ping() throws SQLException {
        pool.ping();
    }

    @Override
    public TablePath fit(TablePath wanted) {
        return dialect.fit(wanted);
    }

    @Override
    public Journal journal(String job, List<String> schemas) throws SQLException {
        shop.journal().locate(job, schemas);
        return shop.journal();
    }

    @Override
    public void sweep(Set<TablePath> spared) throws SQLException, IOException {
        if (!shop.journal().hasJoined()) {
            shop.leftovers().sweep(spared, shop.warnings());
        }
    }

    @Override
    public synchronized void share(List<Destination> all) {
        shared = true;
        dialect.share(all);
        lookForJobWideSql(all);
    }

    @Override
    public synchronized void inspect(List<Destination> destinations) throws SQLException, IOException {
        if (followed && !durable) {
            pool.prime(connection -> {
                dialect.makeDurable(connection);
                connection.commit();
            });
            durable = true;
        }
        ConnectionPool.Work look = connection -> targets.inspect(connection, destinations);
        pool.transact(followed ? connection -> Silence.run(connection, look) : look);
        if (shared) {
            shop.leftovers()
                    .learn(destinations.stream().map(Destination::source).toList());
        }
        lookForJobWideSql(destinations);
    }

    private void lookForJobWideSql(List<Destination> destinations) {
        jobWideSql = jobWideSql.or(() -> destinations.stream()
                .flatMap(destination -> destination.jobWideSql().stream())
                .findFirst());
        // Run once per table, a statement that names its own tables would delete rows that have just arrived.
        opensRun = opensRun || (jobWideSql.isPresent() && (followed || destinations.size() > 1));
    }

    @Override
    public boolean holds(Destination destination, boolean rows) throws SQLException {
        return targets.holds(destination, rows);
    }

    @Override
    public void begin(String id, boolean underWay) throws SQLException {
        run = id;
        pool.transact(shop.journal()::check);
        boolean leads = !shop.journal().hasJoined();
        // Keys that a crashed streaming job had lifted would only be lifted again.
        if (!followed) {
            shop.journal()
                    .around(
                            Step.LINK,
                            () -> pool.transact(leads ? dialect::restoreConstraints : dialect::reviewConstraints));
        }
        if (jobWideSql.isPresent()) {
            Once opening = Once.in(shop.journal(), run, "opening");
            pool.transact(connection -> {
                opensRun = opensRun || opening.isDone(connection);
                if (leads && opensRun && !underWay) {
                    opening.run(connection, same -> Sql.execute(same, jobWideSql.orElseThrow()));
                }
            });
        }
    }

    @Override
    public void recall(TableSchema table, Destination destination, Footprint footprint, boolean interrupted)
            throws SQLException {
        Optional<ExistingTable> target = targets.present(destination.target());
        if (target.isPresent()) {
            boolean created = footprint.sort() == Footprint.Sort.CREATED;
            if (interrupted && !created) {
                pool.transact(target.get()::catchUp);
            }
            if (!followed) {
                arrivals.addEarlier(table, destination, target.get(), created);
            }
        }
    }

    @Override
    public TargetTable match(TableSchema table, Destination destination) {
        return targets.match(table, afterOpening(destination), run);
    }

    @Override
    public Optional<TargetTable> resume(
            TableSchema table, Destination destination, Footprint footprint, boolean rows, boolean filled)
            throws SQLException, IOException {
        if (shared) {
            shop.leftovers().learn(List.of(table.path()));
        }
        return targets.resume(table, afterOpening(destination), run, footprint, rows, filled);
    }

    private Destination afterOpening(Destination destination) {
        return opensRun ? destination.withoutCustomSql() : destination;
    }

    @Override
    public void discard(TablePath source) throws SQLException {
        shop.leftovers().discard(source);
    }

    @Override
    public void withdraw(Destination destination) throws SQLException, IOException {
        if (shop.leftovers().withdraw(destination)) {
            lookAgain(List.of(destination));
        }
    }

    @Override
    public void finish() throws SQLException {
        if (shop.journal().hasJoined()) {
            return;
        }
        pool.ping();
        pool.transact(shop.journal()::check);
        shop.journal().around(Step.LINK, () -> {
            try {
                if (shared) {
                    pool.transact(dialect::noteOthersLoads);
                }
                pool.transact(arrivals::addForeignKeys);
            } finally {
                pool.transact(dialect::restoreConstraints);
            }
        });
    }

    @Override
    public void close() {
        pool.close();
    }

    @Override
    public Counterpart counterpart(TableSchema table, Destination destination) {
        return new SqlCounterpart(pool, dialect, table, destination, targets.require(destination), shop.warnings());
    }

    @Override
    public void expectChanges() {
        followed = true;
        targets.expectChanges();
        shop.leftovers().expectChanges();
        dialect.expectChanges();
    }

    @Override
    public Follower follow(TableSchema table, List<String> identity, Destination destination) {
        return new SqlFollower(
                shop,
                table,
                identity,
                destination,
                targets.require(destination),
                cautions.computeIfAbsent(destination.source(), any -> new Caution()));
    }

    @Override
    public JointWriter join() throws SQLException {
        return new SqlJointWriter(shop, shop.journal().lease());
    }

    @Override
    public void applySchemaChange(SchemaChange change, TableSchema table, Destination destination) throws SQLException {
        TablePath target = destination.target();
        TablePath former = change instanceof SchemaChange.RenameTable rename ? rename.formerTarget() : target;
        List<Destination> concerned =
                former.equals(target) ? List.of(destination) : List.of(destination, destination.to(former));
        lookAgain(concerned);
        long present = concerned.stream()
                .filter(each -> targets.present(each.target()).isPresent())
                .count();
        if (present > 1) {
            shop.warnings()
                    .warn(
                            destination.source(),
                            "Its former target " + former + " stays, since " + target + " is there already.");
        } else if (present == 1) {
            targets.requireFreeName(target);
            pool.transact(connection -> Remodelling.apply(shop, connection, change, table, destination));
            cautions.remove(destination.source());
            lookAgain(concerned);
        }
    }

    private synchronized void lookAgain(List<Destination> destinations) throws SQLException {
        pool.transact(connection -> Silence.run(connection, same -> targets.inspect(same, destinations)));
    }

    @Override
    public void cutOver(TableSchema table, Destination destination, boolean created) throws SQLException {
        ExistingTable target = targets.require(destination);
        List<TargetColumn> paired = ColumnMatch.byName(table, destination, target.columns(), dialect);
        Map<String, Long> handedOut = new HashMap<>();
        for (int at = 0; at < paired.size(); at++) {
            if (table.columns().get(at).generator() instanceof Generator.Counter counter
                    && counter.last().isPresent()) {
                handedOut.put(paired.get(at).name(), counter.last().getAsLong());
            }
        }
        shop.journal()
                .around(Step.SETTLE, () -> pool.transact(connection -> target.advanceCounters(connection, handedOut)));
        arrivals.addEarlier(table, destination, target, created);
    }
}
