package dev.bulkhead.assist.privacy;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the secrets that follow their key: in YAML, JSON, properties, connection strings, command lines and SQL. */
final class AssignedSecrets {
    private static final Pattern KEY = Pattern.compile(
            "(?<![\\w.-])(?<!\\$\\{)([\\w.-]{1,100}+)\\\\?+[\"']?+[ \\t]{0,40}+(=>|:=|=|:(?!//))[ \\t]{0,40}+");
    private static final Pattern LINE_START = Pattern.compile("(?:\\n[ \\t]*+|^[ \\t]++)(?:- )?+\\z");
    private static final Pattern REST_OF_LINE = Pattern.compile("(?:\\S|[ \\t]{1,40}+(?=[^\\s#]))++");
    private static final Pattern UP_TO_SEMICOLON = Pattern.compile("[^;\\n]{1,200}+(?=;)|[^;\\s\"']++");
    private static final Pattern UP_TO_BRACKET = Pattern.compile("[^\\s,)]++");
    private static final Pattern BELOW =
            Pattern.compile("(?:[|>][+-]?+)?+ {0,40}+\\r?+\\n([ \\t]{1,80}+)(?![\\w.-]{1,100}+:\\s|- )(?=\\S)");
    private static final Pattern FLAG = Pattern.compile("(?<!\\S)--?([\\w.-]{2,100}+) {1,10}+(?=[^\\s-])");
    private static final List<Pattern> PREFIXES = List.of(
            Pattern.compile("\\b(?:mysql|mariadb)[\\w-]{0,10}+ (?:[^\\n]{0,300}? )?-p(?=\\S)"),
            Pattern.compile("(?<!\\S)(?:-u|--user) {1,5}+[\\w.@-]{1,100}+:(?=\\S)"),
            Pattern.compile("(?i)\\bidentified (?:with \\w{1,40}+ )?+by {1,5}+(?=['\"])"));
    private static final Pattern ELEMENT = Pattern.compile("<([\\w.-]{1,100}+)>([^<\\n]{1,4096}+)</");

    private AssignedSecrets() {}

    static void find(String text, Consumer<Finding> found) {
        Matcher key = KEY.matcher(text);
        for (int from = 0; key.find(from); ) {
            Optional<Finding> value = isSecret(key) ? value(text, key) : Optional.empty();
            value.ifPresent(found);
            from = value.map(Finding::end).orElse(key.end());
        }
        FLAG.matcher(text)
                .results()
                .filter(flag -> SecretNames.isSecret(flag.group(1)))
                .forEach(flag -> Literals.at(text, flag.end(), Literals.WORD, flag.group(1))
                        .ifPresent(found));
        for (Pattern prefix : PREFIXES) {
            Matcher match = prefix.matcher(text);
            for (int from = 0; match.find(from); ) {
                Optional<Finding> value = Literals.at(text, match.end(), Literals.WORD, "password");
                value.ifPresent(found);
                from = value.map(Finding::end).orElse(match.end());
            }
        }
        ELEMENT.matcher(text)
                .results()
                .filter(element -> SecretNames.isSecret(element.group(1)))
                .forEach(element -> found.accept(Finding.of(element, 2, element.group(1))));
    }

    private static boolean isSecret(Matcher key) {
        return SecretNames.isSecret(key.group(1))
                || (key.group(2).equals("=") && SecretNames.isSecretVariable(key.group(1)));
    }

    private static Optional<Finding> value(String text, Matcher key) {
        String before = text.substring(Math.max(0, key.start() - 80), key.start());
        String label = key.group(1);
        boolean isEquals = key.group(2).equals("=");
        if ((before.endsWith("?") || before.endsWith("&")) && key.group().endsWith(label + "=")) {
            // A URL's parameter has escapes of its own.
            return Optional.empty();
        }
        if (!isEquals && before.endsWith("//")) {
            // A user who happens to be called token.
            return Optional.empty();
        }
        Matcher below = BELOW.matcher(text).region(key.end(), text.length());
        if (!isEquals && below.lookingAt()) {
            Matcher lines = Pattern.compile("[^\\n]++(?:\\n" + below.group(1) + "(?![\\w.-]{1,100}+:\\s)[^\\n]++)*+")
                    .matcher(text)
                    .region(below.end(), text.length());
            return lines.lookingAt() ? Optional.of(Finding.of(lines, 0, label)) : Optional.empty();
        }
        Pattern bare = Literals.WORD;
        if (isEquals && before.stripTrailing().endsWith(";")) {
            bare = UP_TO_SEMICOLON;
        } else if (isEquals && before.endsWith(")(")) {
            bare = UP_TO_BRACKET;
        } else if (key.group().endsWith(" ") && startsLine(text, key.start(), before)) {
            bare = REST_OF_LINE;
        }
        return Literals.at(text, key.end(), bare, label);
    }

    /** A request of one line that begins with its password goes on behind it. */
    private static boolean startsLine(String text, int start, String before) {
        return start == 0 ? text.indexOf('\n') >= 0 : LINE_START.matcher(before).find();
    }
}
