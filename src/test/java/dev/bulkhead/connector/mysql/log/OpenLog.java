package dev.bulkhead.connector.mysql.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.bulkhead.connector.mysql.Fixtures;
import dev.bulkhead.connector.mysql.MySqlConnector;
import dev.bulkhead.connector.mysql.binlog.rows.RowChange;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Changes;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.ChangeDecoder;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.LogHandler;
import dev.bulkhead.plugin.LogReader;
import dev.bulkhead.plugin.LoggedTable;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.Succession;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A binary log that a test follows as the engine would, though from a recorded position anew at each step. */
public final class OpenLog implements AutoCloseable, Warnings {

    /** A change, or with an empty one a doubt. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Entry(String table, String transaction, byte[] layout, byte[] change) {}

    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final TestDatabase database;
    private final ChangeLog log;
    private final Map<String, Selection> selections = new LinkedHashMap<>();
    private final Map<String, LoggedTable> tables = new HashMap<>();
    private String position = "";

    OpenLog(TestDatabase database) throws Exception {
        this(Address.of(database.url(), database.user(), "", Map.of()), database);
    }

    public OpenLog(Address address, TestDatabase database) throws Exception {
        this.database = database;
        Path scratch = Path.of("target", "scratch");
        log = new MySqlConnector().log(address, Options.DEFAULTS, new ChangeLog.Setting("test", scratch), this);
    }

    static OpenLog following(TestDatabase database, String... names) throws Exception {
        OpenLog log = new OpenLog(database);
        return log.follow(Stream.of(names).map(log::whole).toArray(Selection[]::new));
    }

    public Selection whole(String name) {
        return Selection.whole(path(name));
    }

    Selection where(String name, String condition, String... columns) {
        return new Selection(path(name), Optional.of(condition), List.of(columns), Optional.empty());
    }

    TablePath path(String name) {
        return new TablePath(database.name(), name);
    }

    public OpenLog follow(Selection... wanted) throws Exception {
        assertThat(log.publish(List.of(wanted)).values()).allMatch(ChangeLog.Coverage.Logged.class::isInstance);
        List<LoggedTable> described = log.describe(List.of(wanted));
        for (int at = 0; at < wanted.length; at++) {
            selections.put(wanted[at].path().table(), wanted[at]);
            tables.put(wanted[at].path().table(), described.get(at));
        }
        return from(log.begin(Optional.empty(), () -> false));
    }

    OpenLog from(Position start) {
        position = start.text();
        return this;
    }

    ChangeLog log() {
        return log;
    }

    Position position() {
        return log.position(position);
    }

    List<String> warnings() {
        return warnings;
    }

    /** All that has committed since the last call. */
    public List<Entry> read() throws Exception {
        Position end = log.now();
        log.resume(position(), List.of());
        try (LogReader reader = log.read(position())) {
            Recorder recorder = new Recorder(reached -> {
                position = reached.text();
                if (reached.includes(end)) {
                    reader.close();
                }
            });
            assertTimeoutPreemptively(Duration.ofSeconds(60), () -> reader.run(recorder));
            return recorder.entries;
        }
    }

    /** A reader on a thread of its own. */
    record Reading(LogReader reader, FutureTask<Void> run) implements AutoCloseable {

        /** Waits for it to fail. */
        Exception ending(Duration patience) {
            return (Exception)
                    assertThrows(ExecutionException.class, () -> run.get(patience.toSeconds(), TimeUnit.SECONDS))
                            .getCause();
        }

        @Override
        public void close() {
            reader.close();
        }
    }

    Reading startReading() throws Exception {
        return startReading(position());
    }

    /** Returns once the reader has reported a position, or has ended. */
    Reading startReading(Position from) throws Exception {
        LogReader reader = log.read(from);
        AtomicBoolean heard = new AtomicBoolean();
        FutureTask<Void> run = new FutureTask<>(() -> {
            reader.run(new Recorder(reached -> heard.set(true)));
            return null;
        });
        new Thread(run, "test-reader").start();
        Fixtures.soon().until(() -> heard.get() || run.isDone());
        return new Reading(reader, run);
    }

    /** The same, as lines such as {@code t INSERT 1|a} and {@code t doubt}. */
    List<String> steps() throws Exception {
        List<String> steps = new ArrayList<>();
        for (Entry entry : read()) {
            if (entry.change().length == 0) {
                steps.add(entry.table() + " doubt");
            } else if (entry.change()[0] == RowChange.ALTER) {
                alter(entry).ifPresent(steps::add);
            } else {
                decode(entry.table(), List.of(entry), RowFormat.TEXT)
                        .forEach(step -> steps.add(entry.table() + " " + step));
            }
        }
        return steps;
    }

    /** A line such as {@code t a>b +c=5}, unless no column is renamed or added. */
    private Optional<String> alter(Entry entry) throws Exception {
        try {
            Succession succession = turn(entry);
            return Stream.concat(
                            succession.renamed().entrySet().stream().map(name -> name.getKey() + ">" + name.getValue()),
                            succession.added().entrySet().stream()
                                    .map(fill -> "+" + fill.getKey() + "="
                                            + fill.getValue().orElse("NULL")))
                    .sorted()
                    .reduce((one, other) -> one + " " + other)
                    .map(line -> entry.table() + " " + line);
        } catch (TableChangedException doubt) {
            return Optional.of(entry.table() + " doubt");
        }
    }

    /** Takes a table past a change that its decoder declines. */
    Succession turn(Entry entry) throws Exception {
        byte[] change = entry.change();
        try (ChangeDecoder decoder = decoder(entry.table(), RowFormat.TEXT)) {
            assertThat(decoder.add(entry.transaction(), entry.layout(), change, 0, change.length))
                    .isFalse();
        }
        LoggedTable.Turn turn =
                table(entry.table()).after(entry.transaction(), entry.layout(), change, 0, change.length);
        assertThat(turn.spent()).isTrue();
        recall(entry.table(), turn.succession().next());
        return turn.succession();
    }

    LoggedTable table(String name) {
        return tables.get(name);
    }

    void recall(String table, Structure structure) throws Exception {
        tables.put(table, log.recall(selections.get(table), structure));
    }

    /** As the catalog is now. */
    String shape(String table) throws Exception {
        try (OpenLog other = new OpenLog(database)) {
            return ((ChangeLog.Coverage.Logged)
                            other.log.publish(List.of(selections.get(table))).get(path(table)))
                    .shape();
        }
    }

    ChangeDecoder decoder(String table, RowFormat format) throws Exception {
        return tables.get(table)
                .decoder(new RowLayout(format, tables.get(table).schema().columns()));
    }

    List<String> decode(String table, List<Entry> entries, RowFormat format) throws Exception {
        try (ChangeDecoder decoder = decoder(table, format)) {
            for (Entry entry : entries) {
                if (entry.table().equals(table)) {
                    decoder.add(entry.transaction(), entry.layout(), entry.change(), 0, entry.change().length);
                }
            }
            Changes changes = decoder.drain();
            RowCursor row = changes.cursor();
            List<String> steps = new ArrayList<>();
            for (Changes.Op op : changes.ops()) {
                row.next();
                steps.add(op == Changes.Op.TRUNCATE ? op.name() : op + " " + line(row, changes.columns()));
            }
            return steps;
        }
    }

    static String line(RowCursor row, int columns) {
        return new String(row.bytes(), row.start(0), row.end(columns - 1) - row.start(0), UTF_8).replace('\t', '|');
    }

    /** A copy's rows, and their seam. */
    record Copied(List<String> rows, Position seam, Structure structure) {}

    Copied copy(String table, RowFormat format) throws Exception {
        ChangeLog.Gate gate = log.gate(Set.of(path(table)));
        Fixtures.soon().until(() -> gate.waiting().isEmpty());
        try (Source source = log.snapshot();
                TableReader reader = source.describe(List.of(selections.get(table)), 2)
                        .get(0)
                        .open()) {
            Structure structure = reader.structure();
            Position seam = log.position(reader.seam().text());
            List<Column> columns = reader.schema().columns();
            reader.start(Chunk.WHOLE, new RowLayout(format, columns));
            List<String> rows = new ArrayList<>();
            for (boolean more = true; more; ) {
                Batch batch = new Batch();
                more = reader.fill(batch);
                for (RowCursor row = new RowCursor(batch, columns.size()); row.next(); ) {
                    rows.add(line(row, columns.size()));
                }
            }
            return new Copied(rows, seam, structure);
        }
    }

    @Override
    public void warn(String message) {
        warnings.add(message);
    }

    @Override
    public void warn(TablePath table, String message) {
        warnings.add(table.table() + ": " + message);
    }

    @Override
    public void close() {
        log.close();
    }

    Recorder recorder(Consumer<Position> onPosition) {
        return new Recorder(onPosition);
    }

    final class Recorder implements LogHandler {

        final List<Entry> entries = new CopyOnWriteArrayList<>();
        private final List<Entry> uncommitted = new ArrayList<>();
        private final Consumer<Position> onPosition;
        private String transaction = "";

        Recorder(Consumer<Position> onPosition) {
            this.onPosition = onPosition;
        }

        @Override
        public boolean follows(TablePath table) {
            return table.schema().equals(database.name()) && selections.containsKey(table.table());
        }

        @Override
        public void begin(String name, Instant committed) {
            transaction = name;
        }

        @Override
        public void change(TablePath table, byte[] layout, byte[] bytes, int from, int to) {
            uncommitted.add(new Entry(table.table(), transaction, layout, Arrays.copyOfRange(bytes, from, to)));
        }

        @Override
        public void doubt(TablePath table, String reason) {
            uncommitted.add(new Entry(table.table(), transaction, new byte[0], new byte[0]));
        }

        @Override
        public void doubtAll(String reason) {
            doubt(path("*"), reason);
        }

        @Override
        public void commit(Position after) {
            entries.addAll(uncommitted);
            uncommitted.clear();
            onPosition.accept(after);
        }

        @Override
        public void passed(Position reached, boolean current) {
            onPosition.accept(reached);
        }
    }
}
