package dev.bulkhead.assist.talk;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The commands of a conversation, in the order of its help. */
public enum Verb {
    SHOW("", "Shows the job file."),
    CHECK("", "Connects, and predicts which tables would fail."),
    SAVE("[FILE]", "Saves the job file. Asks before it overwrites one."),
    RUN("", "Asks, then saves the job file and runs it."),
    EXPLAIN("", "Says why tables failed in the last run, and what to do."),
    OPEN("FILE", "Begins a conversation about a job file that you have."),
    NEW("", "Begins another conversation."),
    CONVERSATIONS("", "Lists the saved conversations."),
    RESUME("[NUMBER]", "Goes on with one of them, or with the latest."),
    DELETE("NUMBER|all", "Deletes one of them, or all and the history."),
    REMEMBER("FACT", "Keeps a fact, which the model is told in every conversation."),
    FACTS("", "Lists the facts."),
    FORGET("NUMBER|all", "Forgets one of them, or all."),
    HELP("", "Shows this help."),
    QUIT("", "Ends the conversation, as Ctrl-D does.");

    private final String operand;
    private final String description;

    Verb(String operand, String description) {
        this.operand = operand;
        this.description = description;
    }

    static Optional<Verb> named(String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "/exit" -> Optional.of(QUIT);
            case "/?" -> Optional.of(HELP);
            default ->
                Arrays.stream(values())
                        .filter(verb -> verb.word().equalsIgnoreCase(word))
                        .findFirst();
        };
    }

    public static List<String> help() {
        return Arrays.stream(values())
                .map(verb -> String.format(Locale.ROOT, "  %-20s %s", verb.usage(), verb.description))
                .toList();
    }

    public String word() {
        return "/" + name().toLowerCase(Locale.ROOT);
    }

    public String usage() {
        return (word() + " " + operand).strip();
    }

    boolean accepts(String given) {
        return operand.startsWith("[") || operand.isEmpty() == given.isEmpty();
    }
}
