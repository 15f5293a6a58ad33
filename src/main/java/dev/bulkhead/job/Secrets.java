package dev.bulkhead.job;

import java.util.BitSet;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The values that may appear in no output. Those of datasources join them while the job runs. */
public final class Secrets {

    /** A password such as {@code app} or {@code 1234}, which is also part of many harmless words and numbers. */
    private static final Pattern COMMON = Pattern.compile("[a-z]{1,8}|[0-9]{1,5}|.{1,3}");

    private final Set<String> values = ConcurrentHashMap.newKeySet();

    public Secrets(Collection<String> values) {
        values.forEach(this::add);
    }

    /** A secret stays one for good, since a password that was replaced may still be in use elsewhere. */
    public void add(String value) {
        if (!value.isBlank()) {
            values.add(value);
        }
    }

    /** Those known so far, for code that hides them in a way of its own. */
    public Set<String> values() {
        return Set.copyOf(values);
    }

    /** Hides every secret. One that is a short, common word is hidden only where it stands as a word. */
    public String redact(String text) {
        BitSet hidden = new BitSet();
        for (String value : values) {
            for (int at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1)) {
                int end = at + value.length();
                boolean insideWord = isWordPart(text, at - 1) || isWordPart(text, end);
                if (!insideWord || !COMMON.matcher(value).matches()) {
                    hidden.set(at, end);
                }
            }
        }
        StringBuilder redacted = new StringBuilder();
        int shown = 0;
        for (int at = hidden.nextSetBit(0); at >= 0; at = hidden.nextSetBit(shown)) {
            redacted.append(text, shown, at).append("***");
            shown = hidden.nextClearBit(at);
        }
        return redacted.append(text, shown, text.length()).toString();
    }

    private static boolean isWordPart(String text, int at) {
        return at >= 0 && at < text.length() && (Character.isLetterOrDigit(text.charAt(at)) || text.charAt(at) == '_');
    }
}
