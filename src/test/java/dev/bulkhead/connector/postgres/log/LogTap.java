package dev.bulkhead.connector.postgres.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.postgres.PostgresConnector;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Changes;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Refusal;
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
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.Unchecked;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Follows a log as a job would, and keeps what it is told as text. */
final class LogTap implements AutoCloseable, LogHandler, Warnings {
    /** A change, or a doubt if it has a reason. */
    @SuppressWarnings("ArrayRecordComponent")
    record Event(String transaction, TablePath table, byte[] layout, byte[] bytes, String doubt) {}

    final ChangeLog log;
    final List<String> warnings = new CopyOnWriteArrayList<>();
    final Queue<Event> events = new ConcurrentLinkedQueue<>();
    volatile Position position;
    volatile boolean current;
    volatile CountDownLatch obstruction = new CountDownLatch(0);
    LogReader reader;
    CompletableFuture<Void> reading;
    private final List<Selection> selections = new ArrayList<>();
    private String transaction;

    LogTap(TestDatabase database) {
        this(database, database.name(), "state");
    }

    /** Gives up on a silent server after three seconds. */
    static LogTap impatient(TestDatabase database) {
        return new LogTap(database, database.url() + "?socketTimeout=3", database.name(), "state");
    }

    LogTap(TestDatabase database, String job, String folder) {
        this(database, database.url(), job, folder);
    }

    private LogTap(TestDatabase database, String url, String job, String folder) {
        Address address = Address.of(url, database.user(), "", Map.of());
        log = Unchecked.get(() -> new PostgresConnector()
                .log(address, Options.DEFAULTS, new ChangeLog.Setting(job, Path.of(folder)), this));
    }

    static TablePath path(String table) {
        return new TablePath("public", table);
    }

    static Selection part(String table, String where, String... columns) {
        return new Selection(
                path(table), Optional.of(where).filter(sql -> !sql.isEmpty()), List.of(columns), Optional.empty());
    }

    LogTap select(String... tables) {
        return select(Stream.of(tables).map(table -> part(table, "")).toArray(Selection[]::new));
    }

    LogTap select(Selection... tables) {
        selections.clear();
        selections.addAll(List.of(tables));
        return this;
    }

    /** For each table its mark, or else the refusal and its hint. */
    Map<String, String> publish() throws Exception {
        Map<String, String> answers = new TreeMap<>();
        log.publish(selections).forEach((table, coverage) -> answers.put(table.table(), spell(coverage)));
        return answers;
    }

    private static String spell(ChangeLog.Coverage coverage) {
        if (coverage instanceof ChangeLog.Coverage.Refused refused) {
            return "refused: " + spell(refused.reason());
        }
        return "mark " + ((ChangeLog.Coverage.Logged) coverage).mark();
    }

    /** Each as its message and its hint. */
    List<String> obstacles() throws Exception {
        return log.obstacles().stream().map(LogTap::spell).toList();
    }

    private static String spell(Exception reason) {
        return reason.getMessage() + (reason instanceof Refusal refusal ? ". " + refusal.hint() : "");
    }

    Position begin() throws Exception {
        publish();
        return log.begin(Optional.empty(), () -> false);
    }

    LogTap start() throws Exception {
        return read(begin());
    }

    /** Goes on as a new process would. */
    LogTap resume(Position from, Position... reached) throws Exception {
        Position recorded = log.position(from.text());
        log.resume(recorded, List.of(reached));
        publish();
        return read(recorded);
    }

    LogTap read(Position from) throws Exception {
        position = from;
        reader = log.read(from);
        reading = new CompletableFuture<>();
        new Thread(() -> {
                    try {
                        reader.run(this);
                        reading.complete(null);
                    } catch (Exception failure) {
                        reading.completeExceptionally(failure);
                    }
                })
                .start();
        return this;
    }

    Position catchUp() throws Exception {
        Position now = log.now();
        LogCase.soon().until(() -> reading.isDone() || position.includes(now));
        reading.getNow(null);
        return position;
    }

    Throwable failure() {
        return reading.handle((none, failure) -> failure)
                .orTimeout(40, TimeUnit.SECONDS)
                .join();
    }

    LoggedTable table(String name) throws Exception {
        return log.describe(selections.stream()
                        .filter(table -> table.path().equals(path(name)))
                        .toList())
                .get(0);
    }

    ChangeDecoder decoder(String name) throws Exception {
        LoggedTable table = table(name);
        return table.decoder(new RowLayout(RowFormat.TEXT, table.schema().columns()));
    }

    /** Takes what has happened to the table so far: first its doubts, then steps such as {@code INSERT 1|a}. */
    List<String> steps(String table) throws Exception {
        catchUp();
        List<Event> taken = events.stream()
                .filter(event -> event.table().equals(path(table)))
                .toList();
        events.removeAll(new HashSet<>(taken));
        List<String> steps = new ArrayList<>();
        try (ChangeDecoder decoder = decoder(table)) {
            for (Event event : taken) {
                if (event.doubt() != null) {
                    steps.add("doubt: " + event.doubt());
                } else if (!decoder.add(event.transaction(), event.layout(), event.bytes(), 0, event.bytes().length)) {
                    steps.add("another structure");
                }
            }
            Changes changes = decoder.drain();
            RowCursor row = changes.cursor();
            for (Changes.Op op : changes.ops()) {
                row.next();
                steps.add(op == Changes.Op.TRUNCATE ? op.name() : op + " " + spell(row, changes.columns()));
            }
        }
        return steps;
    }

    /** The table's rows as a copy gives them. */
    List<String> copy(String table) throws Exception {
        try (Source source = log.snapshot();
                TableReader copy = open(source, table)) {
            return rows(copy);
        }
    }

    static List<String> rows(TableReader copy) throws Exception {
        List<Column> columns = copy.schema().columns();
        copy.start(Chunk.WHOLE, new RowLayout(RowFormat.TEXT, columns));
        Batch batch = new Batch();
        assertThat(copy.fill(batch)).isFalse();
        return spell(batch, columns.size());
    }

    static TableReader open(Source source, String table) throws Exception {
        source.list();
        return source.describe(List.of(part(table, "")), 1).get(0).open();
    }

    static List<String> spell(Batch batch, int columns) {
        List<String> rows = new ArrayList<>();
        for (RowCursor row = new RowCursor(batch, columns); row.next(); ) {
            rows.add(spell(row, columns));
        }
        return rows;
    }

    static String spell(RowCursor row, int columns) {
        return new String(row.bytes(), row.start(0), row.end(columns - 1) - row.start(0), UTF_8).replace('\t', '|');
    }

    @Override
    public boolean follows(TablePath table) {
        return true;
    }

    @Override
    public void begin(String name, Instant committed) throws InterruptedException {
        obstruction.await();
        transaction = name;
    }

    @Override
    public void change(TablePath table, byte[] layout, byte[] bytes, int from, int to) {
        events.add(new Event(transaction, table, layout, Arrays.copyOfRange(bytes, from, to), null));
    }

    @Override
    public void doubt(TablePath table, String reason) {
        events.add(new Event(transaction, table, null, null, reason));
    }

    @Override
    public void doubtAll(String reason) {
        throw new IllegalStateException(reason);
    }

    @Override
    public void commit(Position after) {
        position = after;
    }

    @Override
    public void passed(Position reached, boolean atTheEnd) {
        position = reached;
        current = atTheEnd;
    }

    @Override
    public void warn(String message) {
        warnings.add(message);
    }

    @Override
    public void warn(TablePath table, String message) {
        warnings.add(table + ": " + message);
    }

    @Override
    public void close() {
        obstruction.countDown();
        if (reader != null) {
            reader.close();
        }
        log.close();
    }
}
