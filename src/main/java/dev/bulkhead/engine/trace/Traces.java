package dev.bulkhead.engine.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * The rows that a folder's files have traced.
 *
 * @param damagedLines such as the one that a killed job was writing
 */
public record Traces(List<RowTrace> rows, int damagedLines) {
    /** From here on, older files are left out. */
    public static final int ENOUGH_ROWS = 200_000;

    public static Traces read(Path folder) throws IOException {
        List<Path> files = TraceFiles.in(folder);
        Deque<RowTrace> rows = new ArrayDeque<>();
        int damaged = 0;
        for (int at = files.size() - 1; at >= 0 && rows.size() < ENOUGH_ROWS; at--) {
            try (BufferedReader lines =
                    new BufferedReader(new InputStreamReader(Files.newInputStream(files.get(at)), UTF_8))) {
                for (String line = lines.readLine();
                        line != null && rows.size() < ENOUGH_ROWS;
                        line = lines.readLine()) {
                    try {
                        rows.addAll(line.isBlank() ? List.of() : parse(line));
                    } catch (IOException | IllegalArgumentException unreadable) {
                        damaged++;
                    }
                }
            } catch (NoSuchFileException rotatedAway) {
                break;
            }
        }
        return new Traces(List.copyOf(rows), damaged);
    }

    private static List<RowTrace> parse(String line) throws IOException {
        return Json.read(line.replaceFirst("^\\x{FEFF}", "")).get("resourceSpans").items().stream()
                .flatMap(resource -> resource.get("scopeSpans").items().stream())
                .flatMap(scope -> scope.get("spans").items().stream())
                .map(Traces::row)
                .toList();
    }

    private static RowTrace row(Json.Tree span) {
        return RowTrace.of(
                named(span.get("attributes"), "key", Export.TABLE)
                        .get("value")
                        .get("stringValue")
                        .text()
                        .intern(),
                named(span.get("attributes"), "key", Export.BLOCKED)
                        .get("value")
                        .get("intValue")
                        .number(),
                Stream.of(RowTrace.Point.values())
                        .mapToLong(point -> named(span.get("events"), "name", point.label())
                                .get("timeUnixNano")
                                .number())
                        .toArray());
    }

    private static Json.Tree named(Json.Tree list, String field, String name) {
        return list.items().stream()
                .filter(item -> item.get(field).text().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(name + " is missing"));
    }

    /** The stage in which the rows have spent most time of their own. */
    public RowTrace.Leg bottleneck() {
        return bottleneck(rows);
    }

    static RowTrace.Leg bottleneck(List<RowTrace> rows) {
        return Collections.max(
                List.of(RowTrace.Leg.values()),
                Comparator.comparingDouble(leg -> rows.stream()
                        .mapToDouble(row -> (double) row.ownNanos(leg))
                        .sum()));
    }
}
