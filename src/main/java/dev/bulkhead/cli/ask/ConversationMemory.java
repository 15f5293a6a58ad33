package dev.bulkhead.cli.ask;

import dev.bulkhead.assist.provider.Turn;
import dev.bulkhead.assist.talk.Facts;
import dev.bulkhead.assist.talk.Home;
import dev.bulkhead.assist.talk.LineHistory;
import dev.bulkhead.assist.talk.Refusal;
import dev.bulkhead.assist.talk.Transcript;
import dev.bulkhead.assist.talk.Transcripts;
import dev.bulkhead.cli.output.Log;
import dev.bulkhead.cli.output.Words;
import java.io.IOException;
import java.time.Clock;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What a conversation keeps, and the commands about that. It is given no secret. Whatever it does unasked costs only a
 * warning if it fails.
 */
final class ConversationMemory {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT);
    private static final String ALL = "all";

    private final Facts facts;
    private final Transcripts transcripts;
    private final LineHistory history;
    private final Log log;
    private final Predicate<String> confirm;
    private final boolean records;
    private final List<String> lines = new ArrayList<>();
    private Optional<List<String>> listedFacts = Optional.empty();
    private Optional<Transcript> saved = Optional.empty();

    /** @param records whether messages and conversations are saved */
    ConversationMemory(Home home, boolean records, Log log, Predicate<String> confirm) {
        facts = new Facts(home);
        transcripts = new Transcripts(home, Clock.systemUTC());
        history = new LineHistory(home);
        this.records = records;
        this.log = log;
        this.confirm = confirm;
        try {
            lines.addAll(history.all());
        } catch (IOException e) {
            log.warn("The history is not kept: " + e.getMessage());
        }
    }

    /** Those of earlier processes, and then this one's. */
    List<String> lines() {
        return List.copyOf(lines);
    }

    void typed(String message) {
        LineHistory.append(lines, message);
        try {
            if (records) {
                history.add(message);
            }
        } catch (IOException e) {
            log.warn("The history is not kept: " + e.getMessage());
        }
    }

    /** The next turns are those of another conversation. */
    void switchTo(Optional<Transcript> transcript) {
        saved = transcript;
    }

    void keep(List<Turn> turns) {
        if (!records || turns.equals(saved.map(Transcript::turns).orElse(List.of()))) {
            return;
        }
        try {
            Transcript next = transcripts.save(saved, turns);
            saved.filter(earlier -> earlier.number() != next.number())
                    .ifPresent(earlier -> log.note("Conversation " + earlier.number()
                            + " was changed elsewhere, so this one goes on as " + next.number()));
            saved = Optional.of(next);
        } catch (IOException e) {
            log.warn("The conversation is not saved: " + e.getMessage());
        }
    }

    void sayHowToResume() {
        saved.ifPresent(last -> log.note("To go on with this conversation: bulkhead ask --resume " + last.number()));
    }

    void listConversations() throws IOException {
        List<Transcripts.Entry> entries = transcripts.list(log::warn);
        if (entries.isEmpty()) {
            log.note("No conversation is saved");
        }
        for (Transcripts.Entry entry : entries) {
            log.note(String.format(
                    Locale.ROOT,
                    "%4d  %s  %s",
                    entry.number(),
                    TIME.format(entry.time().atZone(ZoneId.systemDefault())),
                    entry.title()));
        }
    }

    /** The latest, if no number is given. */
    Transcript conversation(String which) throws IOException {
        int number = which.isEmpty()
                ? transcripts.list(log::warn).stream()
                        .reduce((earlier, later) -> later)
                        .orElseThrow(() -> new Refusal("No conversation is saved"))
                        .number()
                : number(which);
        return transcripts.find(number).orElseThrow(ConversationMemory::noSuchConversation);
    }

    /** Returns whether the current conversation was among them. */
    boolean delete(String which) throws IOException {
        boolean all = which.equalsIgnoreCase(ALL);
        List<Integer> numbers = all ? transcripts.numbers() : List.of(number(which));
        if (all && !confirm.test("Delete " + Words.count(numbers.size(), "conversation") + " and the history?")) {
            log.note("Nothing was deleted");
            return false;
        }
        List<String> requests = all ? lines() : requests(numbers.get(0));
        for (int number : numbers) {
            if (!transcripts.delete(number) && !all) {
                throw noSuchConversation();
            }
        }
        log.note("Deleted " + Words.count(numbers.size(), "conversation"));
        lines.removeAll(requests);
        try {
            if (all) {
                history.clear();
            } else {
                history.remove(requests);
            }
        } catch (IOException e) {
            log.warn("The history stays: " + e.getMessage());
        }
        return all
                || saved.filter(current -> numbers.contains(current.number())).isPresent();
    }

    private List<String> requests(int number) {
        try {
            return transcripts.find(number).map(Transcript::requests).orElse(List.of());
        } catch (IOException unreadable) {
            return List.of();
        }
    }

    /** As they are now, also after another process's changes. */
    List<String> facts() {
        try {
            return facts.all();
        } catch (IOException e) {
            log.warn("The model is told no facts: " + e.getMessage());
            return List.of();
        }
    }

    void remember(String fact) throws IOException {
        log.note((facts.remember(fact) ? "Remembered: " : "Known already: ") + fact);
        listedFacts = Optional.empty();
    }

    void listFacts() throws IOException {
        List<String> all = facts.all();
        listedFacts = Optional.of(all);
        if (all.isEmpty()) {
            log.note("Nothing is remembered. Add a fact with /remember");
        }
        for (int at = 0; at < all.size(); at++) {
            log.note(String.format(Locale.ROOT, "%4d  %s", at + 1, all.get(at)));
        }
    }

    /** A number means what it did in the list that the user last saw. */
    void forget(String which) throws IOException {
        List<String> unwanted;
        if (which.equalsIgnoreCase(ALL)) {
            unwanted = facts.all();
            if (unwanted.isEmpty() || !confirm.test("Forget " + Words.count(unwanted.size(), "fact") + "?")) {
                log.note("Nothing was forgotten");
                return;
            }
        } else {
            List<String> known = listedFacts.isPresent() ? listedFacts.get() : facts.all();
            int number = number(which);
            if (number < 1 || number > known.size()) {
                throw new Refusal("No fact has that number; see /facts");
            }
            unwanted = List.of(known.get(number - 1));
        }
        facts.forget(unwanted);
        unwanted.forEach(fact -> log.note("Forgot: " + fact));
    }

    /** Zero, which nothing has, for any other text. */
    private static int number(String text) {
        return text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
    }

    private static Refusal noSuchConversation() {
        return new Refusal("No conversation has that number; /conversations lists them");
    }
}
