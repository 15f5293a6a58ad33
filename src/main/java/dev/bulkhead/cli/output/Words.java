package dev.bulkhead.cli.output;

import dev.bulkhead.model.InstantCounts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Numbers, times and lists as people read them, in any locale. */
public final class Words {

    private static final int WIDTH = 100;
    private static final int NAMED = 20;

    private Words() {}

    public static String number(long value) {
        StringBuilder digits = new StringBuilder(Long.toString(value));
        for (int at = digits.length() - 3; at > 0; at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    public static String count(long value, String noun) {
        return number(value) + " " + noun + (value == 1 ? "" : "s");
    }

    public static String time(Duration time) {
        if (time.toMinutes() == 0) {
            return time.toSeconds() + (time.toMillisPart() < 100 ? "" : "." + time.toMillisPart() / 100) + " s";
        }
        return time.toHours() == 0
                ? time.toMinutes() + " min" + (time.toSecondsPart() == 0 ? "" : " " + time.toSecondsPart() + " s")
                : time.toHours() + " h " + time.toMinutesPart() + " min";
    }

    public static String size(long bytes) {
        List<String> units = List.of("B", "kB", "MB", "GB", "TB");
        int unit = 0;
        long amount = bytes;
        while (amount >= 10_000 && unit < units.size() - 1) {
            amount >>= 10;
            unit++;
        }
        return number(amount) + " " + units.get(unit);
    }

    /** As a shell needs it. */
    public static String argument(Object value) {
        String text = value.toString();
        return text.matches("[\\w@%+=:,./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    /** As many items as one can take in, and the number of the others. */
    public static List<Object> first(Collection<?> items) {
        List<Object> named = new ArrayList<>(items.stream().limit(NAMED).toList());
        if (items.size() > named.size()) {
            named.add("and " + number(items.size() - named.size()) + " more");
        }
        return named;
    }

    /** The items after a label, separated by commas, on as many lines as they need. */
    public static List<String> list(String label, Collection<?> items) {
        List<String> lines = new ArrayList<>();
        StringBuilder line = new StringBuilder(label);
        for (Object item : items) {
            String text = item.toString();
            if (line.length() > label.length() && line.length() + text.length() + 2 > WIDTH) {
                lines.add(line + ",");
                line = new StringBuilder(" ".repeat(label.length()));
            }
            line.append(line.length() > label.length() ? ", " : "").append(text);
        }
        lines.add(line.toString());
        return lines;
    }

    public static String instants(InstantCounts instants) {
        return "Instants: " + number(instants.pending()) + " pending, " + number(instants.stuck()) + " stuck, "
                + number(instants.repaired()) + " repaired";
    }
}
