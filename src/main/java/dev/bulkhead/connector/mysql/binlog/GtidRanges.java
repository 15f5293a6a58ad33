package dev.bulkhead.connector.mysql.binlog;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A set of MySQL's GTIDs. A transaction's name is its GTID.
 *
 * @param sources for each server's UUID, with its tag if it has one, ranges that are in order and do not touch
 */
record GtidRanges(Map<String, List<Range>> sources) implements Reach {

    static final String LABEL = "gtids=";

    private static final Pattern SERVER = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,19})(?:-(\\d{1,19}))?");
    private static final Pattern TAG = Pattern.compile("[a-z_]\\w{0,31}");

    record Range(long first, long last) {}

    /** Throws an {@link IllegalArgumentException} unless the text is a set as the server writes it. */
    static GtidRanges parse(String text) {
        Map<String, List<Range>> sources = new TreeMap<>();
        String bare = text.replaceAll("\\s", "").toLowerCase(Locale.ROOT);
        for (String entry : bare.isEmpty() ? List.<String>of() : List.of(bare.split(",", -1))) {
            String[] parts = entry.split(":", -1);
            if (!SERVER.matcher(parts[0]).matches()
                    || !RANGE.matcher(parts[parts.length - 1]).matches()) {
                throw new IllegalArgumentException("not a GTID set");
            }
            String source = parts[0];
            for (int at = 1; at < parts.length; at++) {
                if (TAG.matcher(parts[at]).matches()) {
                    source = parts[0] + ":" + parts[at];
                } else {
                    sources.put(source, plus(sources.getOrDefault(source, List.of()), range(parts[at])));
                }
            }
        }
        return new GtidRanges(sources);
    }

    private static Range range(String text) {
        Matcher bounds = RANGE.matcher(text);
        if (bounds.matches()) {
            long first = Long.parseLong(bounds.group(1));
            long last = bounds.group(2) == null ? first : Long.parseLong(bounds.group(2));
            if (first > 0 && first <= last) {
                return new Range(first, last);
            }
        }
        throw new IllegalArgumentException("not a range of GTIDs");
    }

    private static List<Range> plus(List<Range> ranges, Range added) {
        List<Range> result = new ArrayList<>();
        Range joined = added;
        int place = 0;
        for (Range range : ranges) {
            if (range.last() < joined.first() - 1) {
                result.add(range);
                place++;
            } else if (range.first() - 1 > joined.last()) {
                result.add(range);
            } else {
                joined = new Range(Math.min(range.first(), joined.first()), Math.max(range.last(), joined.last()));
            }
        }
        result.add(place, joined);
        return result;
    }

    @Override
    public String text() {
        return LABEL + this;
    }

    @Override
    public boolean holds(String transaction) {
        int colon = transaction.lastIndexOf(':');
        String source = transaction.substring(0, Math.max(0, colon));
        if (!sources.containsKey(source)) {
            return false;
        }
        long number = Long.parseLong(transaction, colon + 1, transaction.length(), 10);
        return covers(source, new Range(number, number));
    }

    private boolean covers(String source, Range wanted) {
        for (Range range : sources.getOrDefault(source, List.of())) {
            if (range.first() <= wanted.first() && wanted.last() <= range.last()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean includes(Reach other) {
        return other instanceof GtidRanges set
                && set.sources.entrySet().stream()
                        .allMatch(
                                source -> source.getValue().stream().allMatch(range -> covers(source.getKey(), range)));
    }

    @Override
    public Reach after(String transaction, FileOffset end) {
        int colon = transaction.lastIndexOf(':');
        String source = transaction.substring(0, colon);
        long number = Long.parseLong(transaction, colon + 1, transaction.length(), 10);
        Map<String, List<Range>> more = new TreeMap<>(sources);
        more.put(source, plus(sources.getOrDefault(source, List.of()), new Range(number, number)));
        return new GtidRanges(more);
    }

    @Override
    public String toString() {
        return sources.entrySet().stream()
                .map(source -> source.getValue().stream()
                        .map(range -> ":" + range.first() + "-" + range.last())
                        .collect(joining("", source.getKey(), "")))
                .collect(joining(","));
    }
}
