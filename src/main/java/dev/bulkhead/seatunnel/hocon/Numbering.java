package dev.bulkhead.seatunnel.hocon;

import com.typesafe.config.ConfigUtil;
import dev.bulkhead.option.Origin;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rewrites SeaTunnel's dialect as plain HOCON, whose parser would sort keys, merge repeated ones and split dotted ones.
 * Each key is quoted and gets a serial number, each variable becomes text, and included files are pasted in.
 */
final class Numbering {

    private static final int MAX_DEPTH = 32;
    private static final int MAX_KEYS = 500_000;
    private static final int MAX_LETTERS = 32 << 20;

    private static final Pattern TOKEN = Pattern.compile("(?<blank>(?:#|//)[^\\n]*+|[\\h\\r\\f\\x0B\\uFEFF]++)"
            + "|(?<quoted>\"\"\"(?s:.*?)\"{3,}+|\"(?:[^\"\\\\\\n]++|\\\\.)*+\")"
            + "|(?<variable>" + Variables.REFERENCE.pattern() + ")"
            + "|(?<word>(?:[^\\s\\h\"{}\\[\\]:=,#/$+]++|/(?!/))++)|(?s:.)");

    /** A map or list that is open, and the field of it that is being read. */
    private static final class Level {
        final boolean isMap;
        final StringBuilder name = new StringBuilder();
        String key = "";
        String gap = "";
        boolean inValue;
        boolean hasValue;
        long start;

        Level(boolean isMap) {
            this.isMap = isMap;
        }
    }

    /** A field that later ones may refer to, by its numbered path. */
    private record Definition(String path, long letters) {}

    private final Includes includes;
    private final StringBuilder plain = new StringBuilder();
    private final List<Origin> lines = new ArrayList<>(List.of(Origin.line(1)));
    private final List<Origin> keys = new ArrayList<>();
    private final Deque<Level> levels = new ArrayDeque<>(List.of(new Level(true)));
    private final Map<String, Definition> definitions = new HashMap<>();
    private final Set<String> used = new HashSet<>();
    private Origin place = Origin.line(1);
    private long letters;

    Numbering(Includes.Source source, Includes includes) {
        this.includes = includes;
        read(source);
    }

    String plain() {
        return plain.toString();
    }

    /** Where a line of the plain text comes from. */
    Origin line(int number) {
        return lines.get(Math.max(0, Math.min(number, lines.size()) - 1));
    }

    Origin key(int serial) {
        return keys.get(serial);
    }

    /** Whether a substitution has named this key of the top level, or something within it. */
    boolean isUsed(String name) {
        return used.stream().anyMatch(path -> (path + ".").startsWith(name + "."));
    }

    private void read(Includes.Source source) {
        String text = source.text().replaceAll("\\r\\n?", "\n");
        Matcher token = TOKEN.matcher(text);
        Matcher include = Includes.STATEMENT.matcher(text);
        int depth = levels.size();
        boolean begun = false;
        boolean braced = false;
        int line = 1;
        for (int at = 0; at < text.length() && token.find(at); ) {
            place = source.origins().apply(Origin.line(line));
            lines.set(lines.size() - 1, place);
            Level level = levels.element();
            at = token.end();
            // The braces around a whole file are dropped, so that it can be pasted into another.
            if (token.group().equals(begun ? "}" : "{") && levels.size() == depth && braced == begun) {
                braced = !braced;
            } else if (level.isMap
                    && level.key.isEmpty()
                    && include.region(token.start(), text.length()).lookingAt()) {
                at = include.end();
                read(includes.read(include, source, place));
            } else {
                accept(token, level);
            }
            begun |= token.group("blank") == null && !token.group().equals("\n");
            for (long ends = token.group().chars().filter(c -> c == '\n').count(); ends > 0; ends--, line++) {
                lines.add(place);
            }
        }
        if (braced || levels.size() != depth) {
            throw new Unreadable(place, "the file ends before each { and [ is closed; add what is missing");
        }
        endField(levels.element());
        plain.append('\n');
        lines.add(place);
    }

    private void accept(Matcher token, Level level) {
        String text = token.group();
        boolean isText = token.group("quoted") != null || token.group("word") != null;
        letters += text.length();
        if (letters > MAX_LETTERS || keys.size() > MAX_KEYS) {
            throw new Unreadable(place, "the job has more than " + MAX_KEYS + " keys or 32 MB; split it");
        }
        if (token.group("blank") != null) {
            level.gap = text;
            plain.append(level.inValue || !level.isMap ? text : "");
        } else if (level.isMap && !level.inValue && isText) {
            extendKey(level, text);
        } else if (isText || token.group("variable") != null) {
            level.hasValue = true;
            // Quoted, the word can never start an include that the parser would follow.
            plain.append(
                    isText ? text.startsWith("\"") || !text.contains("include") ? text : quote(text) : refer(text));
        } else {
            punctuate(level, text);
        }
    }

    private void extendKey(Level level, String text) {
        boolean quoted = text.startsWith("\"");
        // An empty pair of quotes before another would open a text of several lines.
        String piece = Stream.of(
                        quote(level.key.isEmpty() ? keys.size() + ":" : level.gap), quoted ? text : quote(text))
                .filter(part -> !part.equals("\"\""))
                .collect(Collectors.joining());
        if (level.key.isEmpty()) {
            keys.add(place);
            level.start = letters;
        }
        level.key += piece;
        level.gap = "";
        level.name.append(quoted ? text.substring(1, text.length() - 1) : text);
        plain.append(piece);
        if (level.key.length() > 10_000) {
            throw new Unreadable(place, "a key is too long; write key = value");
        }
    }

    private void punctuate(Level level, String mark) {
        plain.append(mark);
        switch (mark) {
            case "{", "[" -> {
                level.inValue = true;
                level.hasValue = true;
                levels.push(new Level(mark.equals("{")));
                if (levels.size() > MAX_DEPTH) {
                    throw new Unreadable(place, "maps and lists may be nested at most " + MAX_DEPTH + " deep");
                }
            }
            case "}", "]" -> {
                if (levels.size() == 1 || level.isMap != mark.equals("}")) {
                    throw new Unreadable(place, "this " + mark + " closes nothing; check the brackets before it");
                }
                endField(level);
                levels.pop();
            }
            case "\n", "," -> endField(level);
            case "=", ":" -> level.inValue = true;
            case "+" -> {
                if (level.isMap && !level.inValue) {
                    throw new Unreadable(place, "+= is not supported; write the whole list");
                }
            }
            default -> level.hasValue = true;
        }
    }

    private void endField(Level level) {
        if (!level.hasValue) {
            return;
        }
        if (levels.stream().allMatch(open -> open.isMap)) {
            List<String> names = new ArrayList<>();
            List<String> path = new ArrayList<>();
            levels.descendingIterator().forEachRemaining(open -> {
                names.add(open.name.toString());
                path.add(open.key);
            });
            definitions.put(String.join(".", names), new Definition(String.join(".", path), letters - level.start));
        }
        levels.pop();
        levels.push(new Level(level.isMap));
    }

    /** What an earlier field defines is the parser's to substitute. Anything else is a variable. */
    private String refer(String reference) {
        String name = reference.replaceAll("^\\$\\{\\??|}$", "");
        Definition definition = definitions.get(name);
        if (definition == null) {
            return quote(reference);
        }
        used.add(name);
        letters += definition.letters();
        return "${" + definition.path() + "}";
    }

    private static String quote(String text) {
        return ConfigUtil.quoteString(text);
    }
}
