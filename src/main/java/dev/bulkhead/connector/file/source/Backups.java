package dev.bulkhead.connector.file.source;

import dev.bulkhead.connector.file.layout.FolderNames;
import dev.bulkhead.connector.file.source.folder.Checksum;
import dev.bulkhead.connector.file.source.folder.DataFile;
import dev.bulkhead.connector.file.source.folder.Format;
import dev.bulkhead.connector.file.source.folder.Root;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.storage.Store;
import dev.bulkhead.storage.StoredFile;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Moves files to {@code backup_path}. Where they are kept for a limited time, the journal first gets a note of each. */
final class Backups {

    private static final String KIND = "backup";
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private record Made(String name, long size, long crc, Instant time) {}

    private final Optional<Duration> retention;
    private final Journal journal;
    private final Warnings warnings;
    private @Nullable Map<Note.Key, Made> made;

    Backups(Optional<Duration> retention, Journal journal, Warnings warnings) {
        this.retention = retention;
        this.journal = journal;
        this.warnings = warnings;
    }

    /** Returns false if the file has changed. A name that is taken gets the file's time, and then a number as well. */
    boolean move(Root root, StoredFile file, TablePath table, Receipt receipt, Store target) throws Exception {
        Note.Key key = Note.Key.of(KIND, table, receipt.number());
        String wanted = (root.table().isPresent() ? FolderNames.of(table) + "/" : "") + file.name();
        int dot = wanted.length()
                - file.fileName().length()
                + Format.stem(file.fileName()).length();
        Made begun = retention.isPresent() ? made().get(key) : null;
        Store.Move outcome = Store.Move.TAKEN;
        if (begun != null) {
            // Its age counts from now, however long ago a crash has cut the move short.
            record(key, new Made(begun.name(), begun.size(), begun.crc(), Instant.now()));
            outcome = root.store().move(file, target, begun.name());
        }
        for (int tries = 0; outcome == Store.Move.TAKEN; tries++) {
            String name = tries == 0
                    ? wanted
                    : wanted.substring(0, dot) + "-" + STAMP.format(file.modified()) + (tries > 1 ? "-" + tries : "")
                            + wanted.substring(dot);
            // An equal file counts as the backup, but must not expire, since someone else may have put it there.
            if (retention.isEmpty() || target.stat(name).isEmpty()) {
                if (retention.isPresent()) {
                    record(key, new Made(name, receipt.size(), receipt.crc(), Instant.now()));
                }
                outcome = root.store().move(file, target, name);
            }
        }
        return outcome == Store.Move.DONE;
    }

    private void record(Note.Key key, Made backup) throws Exception {
        journal.write(Step.INTEND, Edit.replacing(new Note(key, Json.ascii(json -> {
            json.writeStringField("name", backup.name());
            json.writeNumberField("size", backup.size());
            json.writeNumberField("crc", backup.crc());
            json.writeNumberField("time", backup.time().toEpochMilli());
        }))));
        made().put(key, backup);
    }

    private Map<Note.Key, Made> made() throws Exception {
        if (made == null) {
            Map<Note.Key, Made> all = new HashMap<>();
            for (Note note : journal.read(Note.Span.all(KIND))) {
                Json.Tree json = Json.read(note.body());
                all.put(
                        note.key(),
                        new Made(
                                json.get("name").text(),
                                json.get("size").number(),
                                json.get("crc").number(),
                                Instant.ofEpochMilli(json.get("time").number())));
            }
            made = all;
        }
        return made;
    }

    /** Removes the backups that are too old, unless they no longer hold what was moved there. */
    void expire(Store store) throws Exception {
        if (retention.isEmpty()) {
            return;
        }
        Instant oldest = Instant.now().minus(retention.get());
        // A later backup may have got the name of one that someone has removed.
        Set<String> young = made().values().stream()
                .filter(backup -> !backup.time().isBefore(oldest))
                .map(Made::name)
                .collect(Collectors.toSet());
        List<Note.Key> done = new ArrayList<>();
        for (Map.Entry<Note.Key, Made> entry : made().entrySet()) {
            Made backup = entry.getValue();
            if (backup.time().isBefore(oldest) && (young.contains(backup.name()) || remove(backup, store))) {
                done.add(entry.getKey());
            }
        }
        if (!done.isEmpty()) {
            journal.write(
                    Step.FORGET, new Edit(done.stream().map(Note.Key::span).toList(), List.of()));
            done.forEach(made()::remove);
        }
    }

    private boolean remove(Made backup, Store store) {
        try {
            Optional<StoredFile> file = store.stat(backup.name()).filter(found -> found.size() == backup.size());
            return file.isEmpty()
                    || !Checksum.of(
                                    new DataFile(store, file.get(), Format.CSV, true, Optional.empty()),
                                    backup.size(),
                                    () -> false)
                            .matches(backup.size(), backup.crc())
                    || store.deleteIfUnchanged(file.get());
        } catch (IOException | Refusal refused) {
            warnings.warn("The backup " + store.locate(backup.name()) + " is too old, but could not be removed: "
                    + FileSources.diagnose(refused).message() + ".");
            return false;
        }
    }
}
