package dev.bulkhead.assist.privacy;

import dev.bulkhead.job.Percent;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the secrets in URLs, also in those whose password should have been escaped and was not. */
final class UrlSecrets {
    private static final int MAX_LOGIN = 4096;
    private static final int MAX_BROKEN_LOGIN = 200;
    private static final Pattern USER = Pattern.compile("://([^\\s:/?;\\[(]{0,256}+):");
    private static final Pattern RUN = Pattern.compile("(?:(?!://)\\S){0," + MAX_LOGIN + "}+");
    private static final Pattern PORT = Pattern.compile("(?:[0-9]{1,5}+|port|\\$\\{\\w++})(?![^\\s/;,?:\"'`).])");
    private static final Pattern QUERY = Pattern.compile("[?;][\\w.-]{1,60}+=");
    private static final Pattern PLACE = Pattern.compile("@([\\w-]{0,60}+)[^\\s/@]{0,300}+(?:/([\\w-]{1,60}+))?");
    private static final Pattern PARAMETER = Pattern.compile("[?&]([\\w.-]{1,100}+)=");
    private static final Pattern PARAMETER_VALUE = Pattern.compile("RAW\\(([^\\s]{0,500}?)\\)(?=&|\\s|$)|[^\\s&]++");
    private static final Pattern WORD = Pattern.compile("\\S++");
    private static final List<Pattern> OTHER_LOGINS = List.of(
            Pattern.compile("(?i)jdbc:oracle:\\w{1,10}+:[^/@\\s]{1,128}+/\"?+([^\\s\"]{1,256})\"?@"),
            Pattern.compile("(?i)https?://([^\\s:/?@]{16,512}+)@"),
            Pattern.compile("(?<![^\\s\"'=(])(?!jdbc:|mailto:)[\\w.-]{1,64}+:(?!//)(\\S{1,256})@[\\w.-]{1,255}+[:/(]"),
            // A line of .pgpass.
            Pattern.compile("(?<!\\S)[\\w.*-]{1,255}+:(?:[0-9]{4,5}|\\*):[\\w*-]{1,64}+:[\\w.@*-]{1,64}+:(\\S++)"));

    private UrlSecrets() {}

    static void find(String text, Consumer<Finding> found) {
        USER.matcher(text).results().forEach(user -> login(text, user.end(), found));
        OTHER_LOGINS.forEach(login ->
                login.matcher(text).results().forEach(match -> found.accept(Finding.of(match, 1, "password"))));
        WORD.matcher(text).results().forEach(word -> parameters(word.group(), word.start(), found));
    }

    private static void login(String text, int start, Consumer<Finding> found) {
        Matcher run = RUN.matcher(text).region(start, text.length());
        String rest = run.lookingAt() ? run.group() : "";
        boolean isPort = PORT.matcher(rest).lookingAt();
        int first = rest.indexOf('@');
        int at;
        if (first >= 0) {
            if (isPort && rest.lastIndexOf('=', first) >= 0) {
                return;
            }
            Matcher query = QUERY.matcher(rest);
            at = rest.lastIndexOf('@', query.find(first) ? query.start() : rest.length());
        } else if (isPort) {
            return;
        } else {
            // The password holds a space.
            rest = text.substring(start, Math.min(text.length(), start + MAX_BROKEN_LOGIN))
                    .split("\n", 2)[0];
            at = rest.indexOf('@');
        }
        if (at > 0) {
            String label = label(text, start + at);
            found.accept(new Finding(start, start + at, Percent.decode(rest.substring(0, at)), label));
        }
    }

    /** After the database, or else the host, so that a model can tell two passwords apart. */
    private static String label(String text, int at) {
        Matcher place = PLACE.matcher(text).region(at, text.length());
        return (place.lookingAt() ? Objects.requireNonNullElse(place.group(2), place.group(1)) : "") + " password";
    }

    private static void parameters(String word, int offset, Consumer<Finding> found) {
        if (word.indexOf('=') < 0) {
            return;
        }
        int jdbc = Math.max(0, word.indexOf("jdbc:"));
        boolean escaped = Use.escapesParametersOf(word.substring(jdbc));
        boolean plusIsSpace = word.startsWith("jdbc:postgresql:", jdbc);
        Matcher key = PARAMETER.matcher(word);
        Matcher value = PARAMETER_VALUE.matcher(word).region(0, Punctuation.end(word, 0, word.length()));
        int end = value.regionEnd();
        for (int from = 0; from < end && key.find(from); ) {
            from = key.end();
            boolean isSecret =
                    SecretNames.isSecret(key.group(1)) || key.group(1).equals("key");
            if (isSecret && from < end && value.region(from, end).lookingAt()) {
                int group = value.group(1) == null ? 0 : 1;
                String typed = value.group(group);
                String plain =
                        escaped && group == 0 ? Percent.decode(plusIsSpace ? typed.replace('+', ' ') : typed) : typed;
                found.accept(new Finding(offset + value.start(group), offset + value.end(group), plain, key.group(1)));
                from = value.end();
            }
        }
    }
}
