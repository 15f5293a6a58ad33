package dev.bulkhead.engine.letters;

import dev.bulkhead.json.LetterJson;
import dev.bulkhead.model.DeadLetter;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * The letters in the state store.
 *
 * @param original whether what is written here is the only copy
 */
record StoreShelf(StateStore store, boolean original) implements Shelf {

    /** Present while the store has letters that no journal has. */
    private static final String ORIGINALS = "letters-original";

    private static final String PREFIX = LetterNotes.KIND + "/";

    /** About how much one write copies. */
    private static final int WRITE_BYTES = 2 << 20;

    @Override
    public List<Note.Key> keys() throws IOException {
        List<Note.Key> keys = new ArrayList<>();
        store.scan(PREFIX, entry -> keys.add(key(entry)));
        return keys;
    }

    @Override
    public Optional<String> body(Note.Key key) throws IOException {
        return store.page(spell(key.subject(), key.number()), "").stream()
                .map(StateStore.Entry::value)
                .findFirst();
    }

    @Override
    public void write(Edit edit) throws IOException {
        if (!edit.isEmpty()) {
            store.write(changes -> {
                if (original) {
                    changes.put(ORIGINALS, "{}");
                }
                for (Note.Span span : edit.removed()) {
                    changes.remove(
                            spell(span.subject().orElseThrow(), span.number().orElseThrow()));
                }
                for (Note note : edit.added()) {
                    changes.put(spell(note.key().subject(), note.key().number()), note.body());
                }
            });
        }
    }

    @Override
    public boolean commitsWithRows() {
        return false;
    }

    List<DeadLetter> oldest(String subject, int most) throws IOException {
        List<DeadLetter> letters = new ArrayList<>();
        String prefix = PREFIX + subject + "/";
        List<StateStore.Entry> page = store.page(prefix, "");
        while (!page.isEmpty() && letters.size() < most) {
            for (StateStore.Entry entry : page) {
                Note.Key key = key(entry);
                if (LetterNotes.isHead(key) && !LetterNotes.isMark(key) && letters.size() < most) {
                    letters.add(LetterJson.readLetter(LetterNotes.numberOf(key), entry.value()));
                }
            }
            page = store.page(prefix, page.get(page.size() - 1).key());
        }
        return letters;
    }

    private static Note.Key key(StateStore.Entry entry) {
        String[] parts = entry.key().split("/", -1);
        return new Note.Key(LetterNotes.KIND, parts[1], Long.parseLong(parts[2]));
    }

    boolean holdsOriginals() throws IOException {
        return !store.page(ORIGINALS, "").isEmpty();
    }

    /** Once the sink keeps a journal, it has to get the letters from before, or they would pass for removed. */
    void handOver(Shelf journal) throws Exception {
        if (holdsOriginals()) {
            for (Note.Key key : keys()) {
                journal.write(Edit.replacing(new Note(key, body(key).orElseThrow())));
            }
            store.write(changes -> changes.remove(ORIGINALS));
        }
    }

    /**
     * Makes it equal to another shelf. A letter's row goes in before its head and out with it, so a crash leaves no
     * half letter to be seen.
     *
     * @param heads whether letters that both have may differ in their reasons
     */
    void mirror(Shelf journal, boolean heads) throws Exception {
        Set<Note.Key> surplus = new HashSet<>(keys());
        List<Note.Key> wanted = new ArrayList<>(journal.keys());
        Collections.reverse(wanted);
        List<Note> copies = new ArrayList<>();
        long size = 0;
        for (Note.Key key : wanted) {
            if (!surplus.remove(key) || LetterNotes.isMark(key) || (heads && LetterNotes.isHead(key))) {
                // A running job may have removed it since.
                Optional<String> body = journal.body(key);
                body.ifPresent(text -> copies.add(new Note(key, text)));
                size += body.map(String::length).orElse(0);
            }
            if (size > WRITE_BYTES) {
                write(new Edit(List.of(), copies));
                copies.clear();
                size = 0;
            }
        }
        write(new Edit(surplus.stream().map(Note.Key::span).toList(), copies));
    }

    /** Of one width, so that keys sort as their numbers do, and none starts another. */
    private static String spell(String subject, long number) {
        return PREFIX + subject + "/" + String.format(Locale.ROOT, "%019d", number);
    }
}
