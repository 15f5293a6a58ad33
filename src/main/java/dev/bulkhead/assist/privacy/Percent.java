package dev.bulkhead.assist.privacy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A secret's spelling in a URL. */
final class Percent {
    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");
    private static final Pattern VERBATIM = Pattern.compile("(?i)jdbc:(?:mysql|mariadb):(?![^/]*+//[^/]*@)");

    private Percent() {}

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** As a job reads a URL: a plus stays, and so does a percent sign that starts no escape. */
    static String decode(String text) {
        return ESCAPES.matcher(text)
                .replaceAll(escapes -> Matcher.quoteReplacement(URLDecoder.decode(escapes.group(), UTF_8)));
    }

    /** The MariaDB driver takes its parameters as they stand. */
    static boolean appliesToParametersOf(String url) {
        return !VERBATIM.matcher(url).lookingAt();
    }
}
