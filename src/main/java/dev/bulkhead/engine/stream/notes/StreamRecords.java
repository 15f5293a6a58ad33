package dev.bulkhead.engine.stream.notes;

import dev.bulkhead.engine.backlog.Deposit;
import dev.bulkhead.engine.resume.Notes;
import dev.bulkhead.engine.resume.Recopies;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.PositionLostException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a streaming job's journal held when a try took it up. The tables' notes are keyed by their subjects. */
public record StreamRecords(
        Optional<StreamNote> job,
        Map<String, Bookmark> bookmarks,
        Map<String, Holdup> holdups,
        Set<String> lapsed,
        List<OrderNote> orders,
        List<ShareNote> shares,
        Optional<String> loss) {
    private static final Note.Key LOSS = Note.Key.ofJob("lost");

    public static StreamRecords read(Journal journal) throws Exception {
        StreamRecords records = new StreamRecords(
                read(journal, Recopies.STREAM, StreamNote::read).values().stream()
                        .findFirst(),
                read(journal, Bookmark.KIND, Bookmark::read),
                read(journal, Holdup.KIND, (number, json) -> Holdup.read(json)),
                journal.keys(Note.Span.all(Journal.LAPSE)).stream()
                        .map(Note.Key::subject)
                        .collect(Collectors.toSet()),
                OrderNote.all(journal),
                ShareNote.among(journal.read(ShareNote.ALL)),
                journal.read(LOSS.span()).stream()
                        .map(note ->
                                Notes.parse(note, json -> json.get("reason").text()))
                        .findFirst());
        for (OrderNote order : records.orders) {
            order.holdups()
                    .forEach((subject, ordered) -> records.holdups.put(
                            subject,
                            records.holdups
                                    .getOrDefault(
                                            subject, Holdup.none(Optional.ofNullable(records.bookmarks.get(subject))))
                                    .after(ordered)));
        }
        // A table of which the sink has lost changes needs a fresh copy, like one that has lost its backlog.
        for (String subject : records.lapsed) {
            records.holdups.put(
                    subject,
                    records.holdups.getOrDefault(subject, Holdup.of(0)).following(records.nextGeneration(subject)));
        }
        return records;
    }

    private static <T> Map<String, T> read(Journal journal, String kind, BiFunction<Long, Json.Tree, T> reader)
            throws Exception {
        Map<String, T> notes = new HashMap<>();
        for (Note note : journal.read(Note.Span.all(kind))) {
            notes.put(
                    note.key().subject(),
                    Notes.parse(note, json -> reader.apply(note.key().number(), json)));
        }
        return notes;
    }

    public Optional<Bookmark> bookmark(TablePath table) {
        return Optional.ofNullable(bookmarks.get(Note.subject(table)));
    }

    /** What the cluster keeps of all tables' backlogs. */
    public List<Deposit> deposits() {
        return holdups.values().stream()
                .map(holdup -> holdup.parked().deposit())
                .toList();
    }

    public Holdup holdup(TablePath table) {
        return holdups.getOrDefault(Note.subject(table), Holdup.none(bookmark(table)));
    }

    /** The subjects whose holdups are not as their notes say, since a lapse or an order has overtaken them. */
    public Set<String> amended() {
        Set<String> amended = new HashSet<>(lapsed);
        orders.forEach(order -> amended.addAll(order.holdups().keySet()));
        return amended;
    }

    /** Removes the notes that a try's first checkpoint has taken into account. */
    public Edit spent() {
        return Edit.all(List.of(
                amended().isEmpty()
                        ? Edit.NONE
                        : Edit.removing(Note.Span.all(Journal.LAPSE), Note.Span.all(OrderNote.KIND)),
                shares.isEmpty() ? Edit.NONE : Edit.removing(ShareNote.ALL),
                loss.isEmpty() ? Edit.NONE : Edit.removing(LOSS.span())));
    }

    /** Tells a cluster's next leader what only reading the log has shown. */
    public static Edit losing(PositionLostException lost) {
        return Edit.replacing(new Note(LOSS, Json.ascii(json -> json.writeStringField("reason", lost.getMessage()))));
    }

    /** No backlog has a change from beyond all of these positions. */
    public Stream<String> reads() {
        return Stream.concat(job.map(StreamNote::read).stream(), shares.stream().map(ShareNote::read));
    }

    /** Whether the bookmark of this subject still says where its table goes on. */
    public boolean isCurrent(String subject) {
        Bookmark bookmark = bookmarks.get(subject);
        Holdup holdup = holdups.get(subject);
        return bookmark != null
                && (holdup == null || holdup.generation() <= bookmark.origin().generation());
    }

    /** One that no note and no backlog of this subject has. */
    public long nextGeneration(String subject) {
        Bookmark bookmark = bookmarks.get(subject);
        Holdup holdup = holdups.get(subject);
        return 1
                + Math.max(
                        bookmark == null ? 0 : bookmark.origin().generation(),
                        holdup == null ? 0 : holdup.generation());
    }

    /** The job's position, if the log goes on from there. */
    public Position resume(ChangeLog log, String connector) throws Exception {
        StreamNote note = job.orElseThrow();
        if (!note.connector().equals(connector)) {
            throw new PositionLostException("the job last read a " + note.connector() + " source");
        }
        if (loss.isPresent()) {
            throw new PositionLostException(loss.get());
        }
        Stream<String> ofTables = bookmarks.entrySet().stream()
                .filter(entry -> isCurrent(entry.getKey()))
                .map(entry -> entry.getValue().reach())
                .flatMap(reach -> Stream.of(reach.seam(), reach.whole()));
        Position from = log.position(note.position());
        log.resume(
                from,
                Stream.concat(reads(), ofTables)
                        .filter(text -> !text.isEmpty())
                        .distinct()
                        .map(log::position)
                        .filter(position -> !from.includes(position))
                        .toList());
        return from;
    }
}
