package dev.bulkhead.assist.privacy;

import dev.bulkhead.assist.provider.LanguageModel;
import dev.bulkhead.assist.provider.ModelException;
import dev.bulkhead.assist.provider.Prompt;
import dev.bulkhead.assist.provider.Turn;
import dev.bulkhead.model.Printable;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The one way to a model. What the user typed has been redacted before; this hides the secrets that came by another
 * way, such as a mistake's message, or that became known only later.
 */
public final class Gate implements LanguageModel {
    /** The prompt was printed instead of sent, so there is no answer. */
    public static final class Shown extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private Shown() {
            super("the prompt was shown, and not sent", null, false, false);
        }
    }

    private final LanguageModel behind;
    private final Redactor redactor;

    private Gate(LanguageModel behind, Redactor redactor) {
        this.behind = behind;
        this.redactor = redactor;
    }

    public static Gate sending(LanguageModel model, Redactor redactor) {
        return new Gate(model, redactor);
    }

    /** Hands {@code out} what would be sent, with its control characters spelled out, and throws {@link Shown}. */
    public static Gate showing(Consumer<String> out, Redactor redactor) {
        return new Gate(
                prompt -> {
                    out.accept(printable(prompt));
                    throw new Shown();
                },
                redactor);
    }

    @Override
    public String answer(Prompt prompt) throws ModelException {
        String answer = behind.answer(new Prompt(
                redactor.concealInInstructions(prompt.system()),
                prompt.turns().stream()
                        .map(turn -> new Turn(turn.role(), redactor.conceal(turn.text())))
                        .toList()));
        redactor.heard(answer);
        return answer;
    }

    private static String printable(Prompt prompt) {
        StringJoiner text = new StringJoiner("\n").add("--- system ---").add(prompt.system());
        prompt.turns()
                .forEach(turn -> text.add("--- " + turn.role().name().toLowerCase(Locale.ROOT) + " ---")
                        .add(turn.text()));
        return Stream.of(text.toString().split("\n", -1)).map(Printable::of).collect(Collectors.joining("\n"));
    }
}
