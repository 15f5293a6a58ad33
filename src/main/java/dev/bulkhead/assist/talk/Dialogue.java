package dev.bulkhead.assist.talk;

import dev.bulkhead.assist.talk.Keyboard.Input;
import dev.bulkhead.assist.talk.Keyboard.Line;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes messages and answers of the keyboard's lines. It sees no other text, so a model can neither order nor agree. */
public final class Dialogue {
    private static final String FENCE = "\"\"\"";
    private static final Pattern ORDER = Pattern.compile("(?s)(/[\\p{L}?]*+)(?:\\s++(.*+))?");
    private static final Set<String> YES = Set.of("y", "yes");
    private static final Set<String> NO = Set.of("", "n", "no");
    private static final Set<String> FAREWELLS = Set.of("exit", "quit");

    private final Keyboard keyboard;
    private final Consumer<String> out;
    private @Nullable Input held;
    private boolean silent = true;

    public Dialogue(Keyboard keyboard, Consumer<String> out) {
        this.keyboard = keyboard;
        this.out = out;
    }

    /** Nothing at the input's end. Throws a {@link Refusal} for a message that cannot be used, which is then gone. */
    public Optional<Message> next() {
        while (true) {
            Input input = read("> ");
            if (input == Keyboard.Key.END) {
                return Optional.empty();
            }
            if (input instanceof Line line) {
                String first = line.text().strip();
                boolean fenced = first.equals(FENCE);
                String text = fenced
                        ? gather("", next -> next.strip().equals(FENCE))
                        : opensKey(first)
                                ? gather(line.text() + "\n", next -> next.contains("-----END "))
                                : line.text();
                if (text.length() > Keyboard.MAX_LENGTH) {
                    throw new Refusal("A message may have " + Keyboard.MAX_LENGTH + " characters. Say it in fewer");
                }
                if (text.indexOf(0xFFFD) >= 0 || text.indexOf(0) >= 0) {
                    throw new Refusal("The message is not UTF-8. Set the terminal to UTF-8, or save the input so");
                }
                if (!text.isBlank()) {
                    return Optional.of(fenced ? new Message.Request(text.strip()) : parse(text.strip()));
                }
            } else {
                out.accept("To leave, type /quit or press Ctrl-D");
            }
        }
    }

    /**
     * Only a plain yes agrees. What is no answer at all is the next message, so that a script loses no line. Ctrl-C gives
     * up the whole step, by a {@link Refusal}.
     */
    public boolean confirm(String question) {
        out.accept(question + " [y/N]");
        Input input = read("? ");
        if (input == Keyboard.Key.CANCEL) {
            throw new Refusal("Canceled; nothing more was done");
        }
        if (input instanceof Line line) {
            String answer = line.text().strip().toLowerCase(Locale.ROOT);
            if (YES.contains(answer) || NO.contains(answer)) {
                return YES.contains(answer);
            }
            out.accept("That is taken for a no, and for your next message");
            held = input;
        }
        return false;
    }

    /** Whether the user has typed nothing yet. */
    public boolean isSilent() {
        return silent;
    }

    private Input read(String prompt) {
        Input input = held == null ? keyboard.read(prompt) : held;
        held = null;
        silent &= !(input instanceof Line line) || line.text().isBlank();
        return input;
    }

    /** A line from the middle of a private key could not be told for a secret, so a key is always one message. */
    private static boolean opensKey(String text) {
        return text.lastIndexOf("-----BEGIN ") > text.lastIndexOf("-----END ");
    }

    private String gather(String start, Predicate<String> isLast) {
        StringBuilder text = new StringBuilder(start);
        while (true) {
            Input input = read("  ");
            if (input == Keyboard.Key.CANCEL) {
                return "";
            }
            if (!(input instanceof Line line)) {
                throw new Refusal("The input ended within a message of several lines, which was not sent. End it with "
                        + (start.isEmpty() ? FENCE : "its -----END line"));
            }
            boolean last = isLast.test(line.text());
            if (text.length() <= Keyboard.MAX_LENGTH && !(last && start.isEmpty())) {
                text.append(line.text()).append('\n');
            }
            if (last) {
                return text.toString();
            }
        }
    }

    private static Message parse(String text) {
        if (FAREWELLS.contains(text.toLowerCase(Locale.ROOT))) {
            return new Message.Order(text, Verb.QUIT, "");
        }
        Matcher order = ORDER.matcher(text);
        if (!order.matches()) {
            return new Message.Request(text);
        }
        Verb verb = Verb.named(order.group(1))
                .orElseThrow(() ->
                        new Refusal("There is no such command; see /help. If that is a folder, put a word before it"));
        String operand = order.group(2) == null ? "" : order.group(2);
        if (text.lines().count() > 1) {
            throw new Refusal("A command takes one line, so nothing was done. Give one command at a time");
        }
        if (!verb.accepts(operand)) {
            throw new Refusal("Usage: " + verb.usage());
        }
        return new Message.Order(text, verb, operand);
    }
}
