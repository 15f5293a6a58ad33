package dev.bulkhead.assist.draft;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.job.EndSpec;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Printable;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.SourceTable;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.plugin.Warnings;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A database's table and column names, as lines for a model. No row is read, and no type, default or comment is told. */
final class Names {

    /** For each of the two lists: tables with their columns, and further tables. */
    static final int MAX_CHARACTERS = 6_000;

    private static final int MAX_DESCRIBED = 100;
    private static final int MAX_COLUMNS = 100;
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]{3,}+");

    private Names() {}

    /** Of the job's source. Where not all fit, those that the request speaks of come first. */
    static String read(Job job, String request) throws Fault.Shared {
        EndSpec end = job.source().end();
        return Side.source(job).call(() -> {
            try (Source source = end.connector().source(end.address(), end.options(), Warnings.UNHEARD)) {
                List<TablePath> tables = ranked(
                        source.list().stream()
                                .filter(table -> !table.byNameOnly())
                                .map(Source.Listed::path)
                                .toList(),
                        request);
                return lines(
                        tables,
                        source.describe(
                                tables.stream()
                                        .limit(MAX_DESCRIBED)
                                        .map(Selection::whole)
                                        .toList(),
                                1));
            }
        });
    }

    /** A word that few tables have tells more than one that thousands share. */
    static List<TablePath> ranked(List<TablePath> tables, String request) {
        List<String> names = tables.stream()
                .map(table -> table.toString().toLowerCase(Locale.ROOT))
                .toList();
        double[] scores = new double[tables.size()];
        WORD.matcher(request.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .distinct()
                .limit(200)
                .forEach(word -> {
                    int[] hits = IntStream.range(0, names.size())
                            .filter(at -> names.get(at).contains(word))
                            .toArray();
                    for (int at : hits) {
                        scores[at] += 1.0 / hits.length;
                    }
                });
        return IntStream.range(0, tables.size())
                .boxed()
                .sorted(Comparator.<Integer>comparingDouble(at -> -scores[at]).thenComparing(tables::get))
                .map(tables::get)
                .toList();
    }

    /** {@code described} are the first of the {@code tables}. */
    static String lines(List<TablePath> tables, List<SourceTable> described) {
        long start = System.nanoTime();
        StringBuilder text = new StringBuilder();
        int at = 0;
        for (;
                at < described.size()
                        && text.length() < MAX_CHARACTERS
                        && System.nanoTime() - start < PATIENCE.toNanos();
                at++) {
            text.append(quoted(tables.get(at).toString()))
                    .append(columns(described.get(at)))
                    .append('\n');
        }
        for (int limit = text.length() + MAX_CHARACTERS; at < tables.size() && text.length() < limit; at++) {
            text.append(quoted(tables.get(at).toString())).append('\n');
        }
        if (tables.isEmpty() || at < tables.size()) {
            text.append(
                    tables.isEmpty() ? "(no tables)\n" : "(and " + (tables.size() - at) + " more tables; use globs)\n");
        }
        return text.toString();
    }

    private static String columns(SourceTable table) {
        try (TableReader reader = table.open()) {
            List<String> names = reader.schema().columnNames();
            return names.stream()
                    .limit(MAX_COLUMNS)
                    .map(Names::quoted)
                    .collect(Collectors.joining(",", ": [", names.size() > MAX_COLUMNS ? "] and more" : "]"));
        } catch (Exception lockedOrForbidden) {
            return " (its columns could not be read)";
        }
    }

    /** As a JSON string, so that no name can end its line or the frame around it. */
    static String quoted(String name) {
        return '"'
                + Printable.of(name.replace("\\", "\\\\").replace("\"", "\\\"")).replace("<", "\\u003c")
                + '"';
    }
}
