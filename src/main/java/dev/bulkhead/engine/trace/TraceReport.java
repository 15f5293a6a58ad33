package dev.bulkhead.engine.trace;

import dev.bulkhead.engine.trace.RowTrace.Leg;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One page about traced rows, which needs no script and no other file. */
public final class TraceReport {
    private static final int SLOWEST = 20;
    private static final String PAGE = """
            <!doctype html>
            <html lang="en"><meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>%1$s: traced rows</title>
            <style>
            :root { color-scheme: light dark; }
            body { margin: 2rem; font: 15px/1.4 system-ui, sans-serif; }
            table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
            th, td { padding: .2rem .8rem; border-bottom: 1px solid #8886; text-align: right; }
            tr > :first-child { text-align: left; }
            </style>
            <h1>%1$s: traced rows</h1>
            <p><b>The bottleneck is the %2$s stage.</b> Rows traced: %3$s. Times are in milliseconds.</p>
            <h2>Stages</h2>%4$s
            <h2>Tables, the slowest first</h2><p>Each cell has P50 / P95 / P99.</p>%5$s
            <h2>The slowest rows</h2>%6$s
            </html>
            """;

    private TraceReport() {}

    public static String html(String job, Traces traces) {
        List<RowTrace> rows = traces.rows();
        return PAGE.formatted(
                escape(job), traces.bottleneck().label(), rows.size(), stages(rows), tables(rows), slowest(rows));
    }

    private static String stages(List<RowTrace> rows) {
        return grid(
                Stream.of("Stage", "P50", "P95", "P99"),
                Stream.concat(
                        legs().map(leg -> Stream.concat(
                                Stream.of(leg.label()), percentiles(rows, row -> row.nanos(leg)).stream())),
                        Stream.of(Stream.concat(Stream.of("in all"), percentiles(rows, RowTrace::nanos).stream()))));
    }

    private static String tables(List<RowTrace> rows) {
        Map<Double, List<List<RowTrace>>> byMean = new TreeMap<>(Comparator.reverseOrder());
        rows.stream()
                .collect(Collectors.groupingBy(RowTrace::table, TreeMap::new, Collectors.toList()))
                .values()
                .forEach(own -> byMean.computeIfAbsent(
                                own.stream()
                                        .mapToLong(RowTrace::nanos)
                                        .average()
                                        .orElse(0),
                                first -> new ArrayList<>())
                        .add(own));
        return grid(
                Stream.concat(Stream.of("Table", "Rows", "Bottleneck"), legs().map(Leg::label)),
                byMean.values().stream()
                        .flatMap(List::stream)
                        .map(own -> Stream.concat(
                                Stream.of(
                                        own.get(0).table(),
                                        Integer.toString(own.size()),
                                        Traces.bottleneck(own).label()),
                                legs().map(leg -> String.join(" / ", percentiles(own, row -> row.nanos(leg)))))));
    }

    private static String slowest(List<RowTrace> rows) {
        return grid(
                Stream.concat(Stream.of("Table", "Emitted", "In all"), legs().map(Leg::label)),
                rows.stream()
                        .sorted(Comparator.comparingLong(row -> -row.nanos()))
                        .limit(SLOWEST)
                        .map(row -> Stream.concat(
                                Stream.of(
                                        row.table(),
                                        Instant.EPOCH
                                                .plusNanos(row.at(RowTrace.Point.SOURCE_EMIT))
                                                .truncatedTo(ChronoUnit.MILLIS)
                                                .toString(),
                                        millis(row.nanos())),
                                legs().map(leg -> millis(row.nanos(leg))))));
    }

    /** By the nearest rank. */
    private static List<String> percentiles(List<RowTrace> rows, ToLongFunction<RowTrace> nanos) {
        long[] sorted = rows.stream().mapToLong(nanos).sorted().toArray();
        return Stream.of(50, 95, 99)
                .map(percent -> millis(sorted[(sorted.length * percent + 99) / 100 - 1]))
                .toList();
    }

    private static Stream<Leg> legs() {
        return Stream.of(Leg.values());
    }

    private static String millis(long nanos) {
        return String.format(Locale.ROOT, "%.1f", nanos / 1e6);
    }

    private static String grid(Stream<String> headings, Stream<Stream<String>> rows) {
        return rows.map(row -> line("td", row))
                .collect(Collectors.joining("", "\n<table>" + line("th", headings), "</table>"));
    }

    private static String line(String tag, Stream<String> cells) {
        return cells.map(cell -> "<" + tag + ">" + escape(cell) + "</" + tag + ">")
                .collect(Collectors.joining("", "<tr>", "</tr>\n"));
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
