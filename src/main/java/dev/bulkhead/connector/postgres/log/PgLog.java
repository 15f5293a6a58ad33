package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.assist.privacy.Gate;
import dev.bulkhead.connector.postgres.catalog.Relation;
import dev.bulkhead.connector.postgres.log.publication.Obstacles;
import dev.bulkhead.connector.postgres.log.publication.Publication;
import dev.bulkhead.connector.postgres.log.publication.Publisher;
import dev.bulkhead.connector.postgres.log.publication.Survey;
import dev.bulkhead.connector.postgres.log.publication.WriterGate;
import dev.bulkhead.connector.postgres.server.Errands;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.postgres.server.ServerFacts;
import dev.bulkhead.connector.postgres.server.ServerText;
import dev.bulkhead.connector.postgres.source.PgSource;
import dev.bulkhead.connector.postgres.source.Snapshot;
import dev.bulkhead.connector.postgres.wal.Heartbeat;
import dev.bulkhead.connector.postgres.wal.History;
import dev.bulkhead.connector.postgres.wal.Recollection;
import dev.bulkhead.connector.postgres.wal.Slot;
import dev.bulkhead.connector.postgres.wal.SlotSetup;
import dev.bulkhead.connector.postgres.wal.Timeline;
import dev.bulkhead.connector.postgres.wal.WalEnd;
import dev.bulkhead.connector.postgres.wal.WalPosition;
import dev.bulkhead.connector.postgres.wal.WalStream;
import dev.bulkhead.connector.postgres.wal.Walsender;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.LogReader;
import dev.bulkhead.plugin.LoggedTable;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.PositionLostException;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.Succession;
import dev.bulkhead.plugin.Warnings;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database's changes, through one replication slot and one publication. */
public final class PgLog implements ChangeLog {
    /** The reader's, and one for what goes on beside the workers. */
    private static final int OWN_CONNECTIONS = 2;

    private final Address address;
    private final Warnings warnings;
    private final Errands errands;
    private final Server server;
    private final Optional<ServerText> text;
    private final Slot slot;
    private final Publisher publisher;

    /** Known once the job has begun or resumed, and so has shown that the slot is its own. */
    private volatile @Nullable Timeline timeline;

    /** The places beyond its position that the resumed job has been to. */
    private volatile List<WalPosition> visited = List.of();

    public PgLog(Address address, Setting setting, Warnings warnings) throws SQLException {
        this.address = address;
        this.warnings = warnings;
        errands = new Errands(PgSource.connections(address));
        server = ServerFacts.read(errands.pool(), true);
        text = errands.ask(ServerText::of);
        slot = Slot.of(errands, setting);
        publisher = new Publisher(errands, slot.name(), warnings);
    }

    @Override
    public Server server() {
        return new Server(
                server.instance(),
                server.identities(),
                server.lineage(),
                server.database(),
                server.defaultSchema(),
                server.freeConnections() - OWN_CONNECTIONS);
    }

    @Override
    public void ping() throws SQLException {
        errands.pool().ping();
    }

    @Override
    public List<Refusal> obstacles() throws SQLException {
        List<Refusal> found = errands.ask(connection -> Obstacles.find(connection, slot.name()));
        slot.obstacle().ifPresent(found::add);
        if (found.isEmpty()) {
            try {
                history();
            } catch (Refusal refusedLogin) {
                found.add(errands.ask(connection -> Obstacles.explain(connection, refusedLogin)));
            }
        }
        return found;
    }

    @Override
    public List<Source.Listed> list() throws SQLException {
        return errands.ask(Relation::all).stream().map(Relation::listed).toList();
    }

    @Override
    public Map<TablePath, Refusal> predict(List<Selection> tables) throws SQLException {
        return publisher.predict(tables);
    }

    @Override
    public Map<TablePath, Coverage> publish(List<Selection> tables) throws SQLException {
        if (timeline == null) {
            slot.requireUnused();
        }
        return publisher.publish(tables);
    }

    @Override
    public Position begin(Optional<String> wanted, BooleanSupplier stopped) throws SQLException, InterruptedException {
        Optional<Refusal> obstacle = slot.obstacle();
        if (obstacle.isPresent()) {
            throw obstacle.get();
        }
        slot.requireUnused();
        SlotSetup setup = new SlotSetup(slot, errands.ask(Pg::version), warnings, stopped);
        Timeline current = history().current();
        WalPosition start = wanted.isPresent() ? setup.from(wanted.get(), current) : setup.fromNow(current);
        timeline = current;
        visited = List.of();
        return start;
    }

    @Override
    public boolean wasFollowed() throws SQLException {
        return slot.state().filter(Slot.State::here).isPresent();
    }

    @Override
    public void checkStart(String wanted) throws SQLException {
        SlotSetup.kept(slot, wanted, slot.errands().ask(WalEnd::read).written());
    }

    @Override
    public void resume(Position from, List<Position> reached) throws SQLException, PositionLostException {
        History history = history();
        history.require(WalPosition.of(from));
        List<WalPosition> later = reached.stream().map(WalPosition::of).toList();
        for (WalPosition position : later) {
            history.require(position);
        }
        slot.require(WalPosition.of(from).lsn());
        if (!publication().exists()) {
            throw new PositionLostException("the publication " + slot.name() + " is gone");
        }
        timeline = history.current();
        visited = later;
    }

    @Override
    public String locate(String transaction) {
        return WalPosition.spell(WalPosition.commit(transaction));
    }

    @Override
    public void accompany(Position present) {
        timeline = WalPosition.of(present).timeline();
    }

    @Override
    public Position position(String spelled) {
        return WalPosition.parse(spelled);
    }

    @Override
    public WalPosition now() throws SQLException {
        Timeline known = timeline;
        return WalEnd.settled(errands, known != null ? known : history().current());
    }

    @Override
    public LogReader read(Position from) throws SQLException, PositionLostException {
        WalPosition start = (WalPosition) from;
        // Checked before and after, so that a job whose position is lost ends no other's reader.
        slot.require(start.lsn());
        slot.evict();
        long confirmed = slot.require(start.lsn());
        Walsender walsender = Walsender.open(address);
        try {
            History history = walsender.history();
            history.require(start);
            WalStream stream = walsender.start(slot, text.isPresent());
            Heartbeat heartbeat = new Heartbeat(stream, slot);
            heartbeat.start();
            Recollection recollection = new Recollection(
                    Stream.concat(Stream.of(start), visited.stream()).toList(), confirmed);
            return new PgLogReader(
                    stream, heartbeat, new Dealer(publisher::routes, text), history.current(), recollection, start);
        } catch (SQLException | PositionLostException | RuntimeException failure) {
            walsender.close();
            throw failure;
        }
    }

    @Override
    public Gate gate(Set<TablePath> tables) throws SQLException {
        List<Selection> whole = tables.stream().map(Selection::whole).toList();
        Survey survey = errands.ask(connection -> Survey.ofStructure(connection, slot.name(), whole));
        return new WriterGate(errands, survey.tables(whole).toList());
    }

    @Override
    public Source snapshot() {
        return new PgSource(
                errands.pool(),
                server(),
                warnings,
                Optional.of(new Snapshot.Log(new SnapshotSurvey(slot.name()), this::now)),
                false);
    }

    @Override
    public List<LoggedTable> describe(List<Selection> tables) throws SQLException {
        return PgLoggedTable.describe(origin(), tables);
    }

    @Override
    public LoggedTable recall(Selection table, Structure structure) {
        return new PgLoggedTable(origin(), table, Shape.of(table, Lineage.read(structure)));
    }

    private PgLoggedTable.Origin origin() {
        return new PgLoggedTable.Origin(errands, slot.name(), text);
    }

    @Override
    public Succession relate(Structure before, Structure next) {
        return Successions.relate(before, next);
    }

    @Override
    public Map<TablePath, TablePath> successors(Map<TablePath, Structure> gone) throws SQLException {
        return Successions.ofTables(gone, errands.ask(Relation::all));
    }

    @Override
    public List<String> drop() throws SQLException {
        slot.requireUnused();
        List<String> dropped = new ArrayList<>();
        String name = slot.name();
        if (slot.state().filter(state -> state.here() && state.suitable()).isPresent()) {
            slot.drop();
            dropped.add("replication slot " + name);
        }
        if (publication().exists()) {
            try {
                errands.write("SET LOCAL lock_timeout = '5s'; DROP PUBLICATION " + name);
                dropped.add("publication " + name);
            } catch (SQLException failure) {
                if (!PgErrors.state(failure).equals(PgErrors.NO_PRIVILEGE)) {
                    throw failure;
                }
                warnings.warn("The publication " + name
                        + " is another user's, and stays. Its owner can run: DROP PUBLICATION " + name);
            }
        }
        return dropped;
    }

    private Publication publication() throws SQLException {
        return errands.ask(connection -> Publication.options(connection, slot.name()));
    }

    private History history() throws SQLException {
        try (Walsender walsender = Walsender.open(address)) {
            return walsender.history();
        }
    }

    @Override
    public void close() {
        errands.pool().close();
    }
}
