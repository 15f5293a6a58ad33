package dev.bulkhead.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A login's spelling in a URL. */
public final class Percent {
    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

    private Percent() {}

    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** As a job reads a URL: a plus stays, and so does a percent sign that starts no escape. */
    public static String decode(String text) {
        return ESCAPES.matcher(text)
                .replaceAll(escapes -> Matcher.quoteReplacement(URLDecoder.decode(escapes.group(), UTF_8)));
    }
}
