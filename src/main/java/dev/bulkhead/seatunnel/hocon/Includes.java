package dev.bulkhead.seatunnel.hocon;

import dev.bulkhead.option.Origin;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the files that a job file includes. Nothing but a local file is ever opened. */
final class Includes {

    static final Pattern STATEMENT = Pattern.compile(
            "include\\h*+(?:required\\(\\h*+)?+(?:(file|url|classpath)\\(\\h*+)?+\"([^\"\\n]*+)\"(?:\\h*+\\)){0,2}");

    private static final int MAX_FILES = 100;

    /** The text of one file. {@code origins} names the file in the origin of each line. */
    record Source(Path path, String text, UnaryOperator<Origin> origins) {}

    private final Texts texts;
    private int files;

    Includes(Texts texts) {
        this.texts = texts;
    }

    /** HOCON passes over a file that is missing, which could leave a job without its filters. */
    Source read(Matcher statement, Source from, Origin place) {
        String kind = String.valueOf(statement.group(1));
        String name = statement.group(2);
        if (kind.equals("url") || kind.equals("classpath") || name.matches("[\\w+.-]{2,}:.*")) {
            throw new Unreadable(place, "include takes only a local file; save it beside this one, and name that");
        }
        if (++files > MAX_FILES) {
            throw new Unreadable(
                    place, "more than " + MAX_FILES + " files are included; see that no file includes itself");
        }
        try {
            String full = name.matches(".*\\.\\w+") ? name : name + ".conf";
            Path path = kind.equals("file") ? Path.of(full) : from.path().resolveSibling(full);
            return new Source(path, texts.read(path), line -> new Origin(place.line(), line.label() + " of " + full));
        } catch (IOException | InvalidPathException e) {
            throw new Unreadable(place, "the included file " + name + " " + e.getMessage());
        }
    }
}
