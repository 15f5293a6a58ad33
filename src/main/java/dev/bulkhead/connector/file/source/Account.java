package dev.bulkhead.connector.file.source;

import dev.bulkhead.connector.file.source.folder.Checksum;
import dev.bulkhead.connector.file.source.folder.DataFile;
import dev.bulkhead.connector.file.source.folder.Faults;
import dev.bulkhead.connector.file.source.folder.Format;
import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.json.Json;
import dev.bulkhead.json.SchemaJson;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Warnings;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** What one table's target has got of its files, as of the last commit that is known of. Any thread may call it. */
final class Account {

    static final String KIND = "filetable";

    private static final long GLANCE_MILLIS = 100;

    /** Which files the table's next copy reads. */
    enum Order {
        /** All that are there, for a target that has none. */
        ALL,
        /** All that are there, for a target that keeps rows from elsewhere. */
        BESIDE,
        /** All, in place of the rows that the target has got from them. */
        AGAIN,
        /** Whatever the target lacks, to join what it has. */
        NEW,
        /** The files that have not been read, in place of whatever the target has. */
        NEW_ALONE,
        /** All, for someone who only looks at them. */
        LOOK;

        boolean onlyNew() {
            return this == NEW || this == NEW_ALONE;
        }

        boolean continues() {
            return this == NEW;
        }

        boolean replaces() {
            return this == AGAIN;
        }

        boolean keepsStructure() {
            return this == NEW || this == LOOK;
        }
    }

    /** How the removal of a file has ended. */
    enum Fate {
        GONE,
        STAYED,
        UNKNOWN
    }

    /** What records some files, and what has to follow once that has committed. */
    record Entry(Edit edit, Runnable onCommit) {}

    private final TablePath table;
    private final Optional<Charset> encoding;
    private final Warnings warnings;
    private final Map<String, Receipt> receipts = new ConcurrentHashMap<>();

    /** The numbers of the receipts whose files may have been removed, just before a crash or without an answer. */
    private final Set<Long> leaving = ConcurrentHashMap.newKeySet();

    /** The name of the file that is being removed just now. */
    private Optional<String> removing = Optional.empty();

    private Optional<TableSchema> schema = Optional.empty();
    private String filled = "";
    private String target = "";
    private Order order = Order.LOOK;

    /** How many files the target has rows of, those without a receipt any more included. */
    private long files;

    /** Whether the target had rows before it got any of these files. */
    private boolean inherited;

    private long number;
    private long commits;

    Account(TablePath table, Optional<Charset> encoding, Warnings warnings) {
        this.encoding = encoding;
        this.table = table;
        this.warnings = warnings;
    }

    static TablePath tableOf(Note note) throws IOException {
        return Json.read(note.body()).path();
    }

    synchronized void reread(Journal journal) throws Exception {
        restore(
                journal.read(Note.Span.of(KIND, table)).stream().findFirst(),
                journal.read(Note.Span.of(Receipt.KIND, table)),
                journal.keys(Note.Span.of(Receipt.LEAVING, table)));
    }

    synchronized void restore(Optional<Note> own, List<Note> ofFiles, List<Note.Key> marks) throws IOException {
        Optional<Json.Tree> json =
                own.isPresent() ? Optional.of(Json.read(own.get().body())) : Optional.empty();
        schema = json.map(SchemaJson::table);
        filled = json.map(fields -> fields.get("target").text()).orElse("");
        files = json.map(fields -> fields.get("files").number()).orElse(0L);
        inherited = json.map(fields -> fields.get("inherited").isTrue()).orElse(false);
        target = filled;
        marks.forEach(mark -> leaving.add(mark.number()));
        Map<String, Receipt> kept = new HashMap<>();
        for (Note note : ofFiles) {
            Receipt receipt = Receipt.of(note);
            kept.put(receipt.name(), receipt);
            number = Math.max(number, receipt.number());
        }
        receipts.clear();
        receipts.putAll(kept);
    }

    /** Those of the files that have no receipt in this version. */
    synchronized List<DataFile> unread(List<DataFile> some) {
        return some.stream()
                .filter(file -> receipt(file)
                        .filter(known -> file.isVersion(known.version()))
                        .isEmpty())
                .toList();
    }

    private Optional<Receipt> receipt(DataFile file) {
        return Optional.ofNullable(receipts.get(file.name()));
    }

    /** Whether these files have every row that the target has got. */
    synchronized boolean isWithin(List<DataFile> present) {
        return !inherited && present.size() - unread(present).size() == files;
    }

    /** The part of an unread file that the target lacks: all of it, unless it starts with what was read under its name. */
    Part rest(DataFile file, BooleanSupplier stopped) throws IOException {
        Optional<Receipt> earlier;
        boolean mayHaveGone;
        synchronized (this) {
            awaitRemoval(file, stopped);
            earlier = receipt(file);
            if (earlier.isEmpty()) {
                return Part.whole(file);
            }
            mayHaveGone = leaving.contains(earlier.get().number());
        }
        long size = earlier.get().size();
        boolean same = file.stored().size() == size;
        boolean grown = file.stored().size() > size && file.format() != Format.PARQUET;
        if ((same || grown) && !mayHaveGone) {
            Checksum start = Checksum.of(file, size, stopped);
            if (start.matches(size, earlier.get().crc())) {
                return same
                        ? Part.whole(file).startingAt(size, start.lines() + 1)
                        : after(Seam.of(file, start, encoding), stopped);
            }
        }
        warn(
                "A file has been replaced since it was read, and is read as a new one. Without a key, its earlier rows stay as well.");
        return Part.whole(file);
    }

    /** Only its end tells whether the file has grown, or is another. */
    private synchronized void awaitRemoval(DataFile file, BooleanSupplier stopped) {
        try {
            while (removing.equals(Optional.of(file.name()))) {
                Faults.stopIf(stopped.getAsBoolean());
                wait(GLANCE_MILLIS);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            Faults.stopIf(true);
        }
    }

    private Part after(Seam seam, BooleanSupplier stopped) throws IOException {
        if (seam.endsRow()) {
            return Part.whole(seam.file())
                    .startingAt(seam.start().size(), seam.start().lines() + 1);
        }
        Part rest = seam.lastLineOn(stopped);
        warn(Faults.place(seam.file(), rest.line())
                + " was read before it was complete, and is read again. Without a key, remove its"
                + " first version from the target. Raise source.settle_time above the writer's pauses.");
        return rest;
    }

    /** @param alone whether the target has no other files' rows afterwards */
    Entry enter(List<Part> parts, TableSchema structure, boolean alone, boolean read, BooleanSupplier stopped)
            throws IOException {
        List<Receipt> made = new ArrayList<>();
        for (Part part : parts) {
            DataFile file = part.file();
            Checksum sum = Checksum.of(file, file.stored().size(), stopped);
            // The start of a file that was passed over stays unread, whatever is added to it.
            boolean wasRead = (part.isEmpty() || part.from() > 0)
                    ? receipt(file).map(Receipt::read).orElse(read)
                    : read;
            made.add(new Receipt(nextNumber(), file.name(), file.stored().version(), sum.size(), sum.crc(), wasRead));
        }
        return enter(made, parts.stream().filter(part -> part.from() == 0).count(), structure, alone);
    }

    /** Counted from the time, so that none is used again. */
    private synchronized long nextNumber() {
        number = Math.max(number + 1, System.currentTimeMillis() * 1000);
        return number;
    }

    private synchronized Entry enter(List<Receipt> made, long newFiles, TableSchema structure, boolean alone) {
        long total = (alone ? 0 : files) + newFiles;
        String into = target;
        boolean beside = alone ? order == Order.BESIDE : inherited;
        Note own = new Note(Note.Key.of(KIND, table, 0), Json.ascii(json -> {
            SchemaJson.write(structure, json);
            json.writeStringField("target", into);
            json.writeNumberField("files", total);
            json.writeBooleanField("inherited", beside);
        }));
        List<Note.Span> superseded = alone
                ? List.of(Note.Span.of(Receipt.KIND, table), Note.Span.of(Receipt.LEAVING, table))
                : made.stream()
                        .flatMap(receipt -> Optional.ofNullable(receipts.get(receipt.name())).stream())
                        .flatMap(receipt -> leaving.contains(receipt.number())
                                ? Stream.of(receipt.key(table), receipt.mark(table))
                                : Stream.of(receipt.key(table)))
                        .map(Note.Key::span)
                        .toList();
        return new Entry(
                Edit.replacing(own)
                        .and(new Edit(
                                superseded,
                                made.stream()
                                        .map(receipt -> receipt.note(table))
                                        .toList())),
                () -> {
                    synchronized (this) {
                        if (alone) {
                            receipts.clear();
                        }
                        made.forEach(receipt -> receipts.put(receipt.name(), receipt));
                        schema = Optional.of(structure);
                        filled = into;
                        files = total;
                        inherited = beside;
                        commits++;
                    }
                });
    }

    synchronized void beginRemoval(Receipt receipt) {
        removing = Optional.of(receipt.name());
    }

    synchronized void endRemoval(Receipt receipt, Fate fate) {
        switch (fate) {
            case GONE -> forget(receipt);
            case STAYED -> leaving.remove(receipt.number());
            case UNKNOWN -> leaving.add(receipt.number());
        }
        removing = Optional.empty();
        notifyAll();
    }

    /** The file is gone, so another of its name is new whatever it holds. */
    void forget(Receipt receipt) {
        receipts.remove(receipt.name(), receipt);
    }

    /**
     * The journal has given these receipts and marks up. A {@link #reread} may have brought them back just before.
     *
     * @param unmarked those of which it is known again whether their files have gone
     */
    synchronized void settle(List<Receipt> gone, List<Receipt> unmarked) {
        gone.forEach(this::forget);
        unmarked.forEach(receipt -> leaving.remove(receipt.number()));
    }

    Collection<Receipt> receipts() {
        return receipts.values();
    }

    synchronized void order(TablePath next, Order files) {
        target = next.toString();
        order = files;
    }

    synchronized Order order() {
        return order;
    }

    synchronized boolean hasFilled(TablePath candidate) {
        return schema.isPresent() && filled.equals(candidate.toString());
    }

    /** Of all its columns; empty until some file has arrived. */
    synchronized Optional<TableSchema> schema() {
        return schema;
    }

    /** Grows with each commit. */
    synchronized long commits() {
        return commits;
    }

    TablePath table() {
        return table;
    }

    void warn(String message) {
        warnings.warn(table, message);
    }
}
