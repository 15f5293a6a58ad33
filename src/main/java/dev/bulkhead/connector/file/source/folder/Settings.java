package dev.bulkhead.connector.file.source.folder;

import dev.bulkhead.connector.generate.TypeName;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Glob;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.Options;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How one table's files are read.
 *
 * @param layers the entries of {@code files} that are for the table, and then the source's own keys. The first value counts
 */
public record Settings(List<Options> layers) {

    /** A column that the job file names. */
    public record Declared(String name, Optional<DataType> type) {}

    public static Settings of(TablePath table, Options source) {
        return new Settings(Stream.concat(
                        source.find(FileSourceOptions.FILES).orElse(List.of()).stream()
                                .filter(entry -> isFor(table, entry.get(FileSourceOptions.TABLE))),
                        Stream.of(source))
                .toList());
    }

    private static boolean isFor(TablePath table, String name) {
        return Glob.of(name).matches(table.toString()) || Glob.of(name).matches(table.table());
    }

    public <T> Optional<T> find(Option<T> option) {
        return layers.stream().flatMap(layer -> layer.find(option).stream()).findFirst();
    }

    public char quote() {
        return find(FileSourceOptions.QUOTE).orElse("\"").charAt(0);
    }

    public Optional<String> separator() {
        return find(FileSourceOptions.SEPARATOR)
                .map(given -> given.equalsIgnoreCase("tab") || given.equals("\\t") ? "\t" : given);
    }

    public List<Declared> columns() {
        return find(FileSourceOptions.COLUMNS).orElse(List.of()).stream()
                .map(column -> new Declared(
                        column.get(FileSourceOptions.COLUMN),
                        column.find(FileSourceOptions.TYPE).map(TypeName::declared)))
                .toList();
    }

    public List<String> key() {
        return find(FileSourceOptions.KEY).orElse(List.of());
    }

    /** A text that differs when they do. */
    public String spell() {
        return layers.stream()
                .map(layer -> layer.spell(FileSourceOptions.READING))
                .collect(Collectors.joining("\n"));
    }

    /** Throws an {@link IllegalArgumentException} if they contradict each other. */
    public void check() {
        if (separator().filter(text -> text.indexOf(quote()) >= 0).isPresent()) {
            throw new IllegalArgumentException("separator must not contain the quote");
        }
        requireDistinct("columns", columns().stream().map(Declared::name).toList());
        requireDistinct("key", key());
    }

    private static void requireDistinct(String option, List<String> names) {
        if (names.stream().map(Names::fold).distinct().count() < names.size()) {
            throw new IllegalArgumentException(
                    option + " names a column twice; upper and lower case count as the same");
        }
    }
}
