package dev.bulkhead.assist.talk;

import dev.bulkhead.assist.provider.Turn;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The saved conversations, a file each. */
public final class Transcripts {
    static final int MAX_KEPT = 100;
    private static final Pattern NAME = Pattern.compile("conversation-([1-9][0-9]{0,8})\\.json");

    private final Home home;
    private final Clock clock;

    public record Entry(int number, Instant time, String title) {}

    public Transcripts(Home home, Clock clock) {
        this.home = home;
        this.clock = clock;
    }

    /** The latest comes last. {@code skipped} hears why one cannot be read. */
    public List<Entry> list(Consumer<String> skipped) throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (int number : numbers()) {
            try {
                find(number).ifPresent(found -> entries.add(new Entry(number, found.time(), found.title())));
            } catch (IOException unreadable) {
                skipped.accept(String.valueOf(unreadable.getMessage()));
            }
        }
        entries.sort(Comparator.comparing(Entry::time));
        return entries;
    }

    public Optional<Transcript> find(int number) throws IOException {
        return home.read(name(number), json -> Transcript.read(number, json));
    }

    /**
     * Saves a conversation in the place of its {@code earlier} state. If another process has changed or deleted that,
     * this one gets a new number, and neither loses a turn.
     */
    public Transcript save(Optional<Transcript> earlier, List<Turn> turns) throws IOException {
        return home.locked(() -> {
            List<Integer> numbers = numbers();
            boolean inPlace = earlier.filter(this::isUnchanged).isPresent();
            int number = inPlace ? earlier.get().number() : numbers.stream().reduce(0, Math::max) + 1;
            Transcript saved = new Transcript(number, clock.instant(), List.copyOf(turns));
            home.write(name(number), saved::write);
            if (!inPlace && numbers.size() >= MAX_KEPT) {
                dropOldest(number);
            }
            return saved;
        });
    }

    /** Whether there was one. It need not be readable. */
    public boolean delete(int number) throws IOException {
        return home.locked(() -> home.delete(name(number)));
    }

    /** Also of those that cannot be read. */
    public List<Integer> numbers() throws IOException {
        return home.names().stream()
                .map(NAME::matcher)
                .filter(Matcher::matches)
                .map(name -> Integer.valueOf(name.group(1)))
                .sorted()
                .toList();
    }

    private boolean isUnchanged(Transcript earlier) {
        try {
            return find(earlier.number()).filter(earlier::equals).isPresent();
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** One that cannot be read stays, since it may be mended, or be a newer Bulkhead's. */
    private void dropOldest(int spared) throws IOException {
        List<Entry> others = list(unreadable -> {}).stream()
                .filter(entry -> entry.number() != spared)
                .toList();
        for (Entry entry : others.subList(0, Math.max(0, others.size() + 1 - MAX_KEPT))) {
            home.delete(name(entry.number()));
        }
    }

    private static String name(int number) {
        return "conversation-" + number + ".json";
    }
}
