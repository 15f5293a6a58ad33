package dev.bulkhead.assist.privacy;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the value that starts at some place of a text. */
final class Literals {
    static final Pattern WORD = Pattern.compile("\\S++");

    private static final Pattern QUOTED = Pattern.compile("'((?:[^'\\\\\\n]|''|\\\\.){0,4096}+)'"
            + "|\"((?:[^\"\\\\\\n]|\\\\.){0,4096}+)\"|\\{((?:[^}\\n]|}}){1,500}+)}|`([^`\\n]{1,500}+)`"
            + "|[“‘„«]([^”’“»\\n]{1,500}+)[”’“»]|'([^'\\n]{1,500}+)'|\\\\\"([^\"\\n]{1,500})\\\\\"");
    private static final Pattern ESCAPE = Pattern.compile("\\\\([\\\\'\"])");

    private Literals() {}

    /** The text in quotes, or else as much as {@code bare} matches. */
    static Optional<Finding> at(String text, int start, Pattern bare, String label) {
        Optional<Finding> quoted = quoted(text, start, label);
        Matcher word = bare.matcher(text).region(start, text.length());
        if (quoted.isPresent() || !word.lookingAt()) {
            return quoted;
        }
        int end = bare.equals(WORD) ? Punctuation.end(text, start, word.end()) : word.end();
        return Optional.of(new Finding(start, end, text.substring(start, end), label));
    }

    static Optional<Finding> quoted(String text, int start, String label) {
        Matcher quoted = QUOTED.matcher(text).region(start, text.length());
        if (!quoted.lookingAt()
                || (quoted.end() < text.length() && Character.isLetterOrDigit(text.charAt(quoted.end())))) {
            return Optional.empty();
        }
        int group = 1;
        while (quoted.group(group) == null) {
            group++;
        }
        String typed = quoted.group(group);
        String value =
                switch (group) {
                    case 1 -> ESCAPE.matcher(typed.replace("''", "'")).replaceAll("$1");
                    case 2 -> ESCAPE.matcher(typed).replaceAll("$1");
                    case 3 -> typed.replace("}}", "}");
                    default -> typed;
                };
        return Optional.of(new Finding(quoted.start(group), quoted.end(group), value, label));
    }
}
