package dev.bulkhead.engine.fault;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the failures that have one cause, whatever tables and rows their messages name. */
public final class Causes {
    /** What tables with one cause have of their own: values, keys, quoted names, columns and numbers. */
    private static final Pattern PARTICULARS = Pattern.compile(
            String.join(
                    "|",
                    "(?<=the value )(?!is ).*?(?= (?:is|has|holds|does|lies|cannot|would) )",
                    "(?<=the row with ).*?(?=: )",
                    "\\(.*\\)|\\(.*",
                    "\"[^\"]*+\"|(?<!\\w)'[^']*+'|`[^`]*+`",
                    "(?<=column |key |table has )\\S++(?:(?<=,) \\S++)*+",
                    "[0-9]++"),
            Pattern.DOTALL);

    private record Cause(
            Phase phase,
            String plugin,
            String exception,
            @Nullable String sqlState,
            int words) {}

    private record Group(Cause cause, Wording wording, List<TableFailure> failures) {}

    private Causes() {}

    /** The largest group first. */
    public static List<List<TableFailure>> group(List<TableFailure> failures) {
        List<Group> groups = new ArrayList<>();
        for (TableFailure failure : failures) {
            Wording wording = Wording.of(failure);
            Cause cause = new Cause(
                    failure.phase(),
                    failure.pluginName(),
                    failure.exceptionClass(),
                    failure.sqlState(),
                    wording.words().size());
            groups.stream()
                    .filter(group ->
                            group.cause().equals(cause) && group.wording().isLike(wording))
                    .findFirst()
                    .ifPresentOrElse(
                            group -> group.failures().add(failure),
                            () -> groups.add(new Group(cause, wording, new ArrayList<>(List.of(failure)))));
        }
        return groups.stream()
                .map(Group::failures)
                .sorted(Comparator.comparingInt(group -> -group.size()))
                .toList();
    }

    /** The failure's message and hint without their particulars, and which of the words left name its table. */
    private record Wording(List<String> words, Set<String> ownNames) {

        static Wording of(TableFailure failure) {
            TablePath table = failure.table();
            String text = Stream.of(failure.message(), failure.hint())
                    .map(part -> table.table().matches("\\w+") ? part : part.replace(table.table(), "?"))
                    .map(part -> PARTICULARS.matcher(part).replaceAll("?"))
                    .collect(joining(" "));
            List<String> words = List.of(text.split("[\\s,:;]+"));
            String name = PARTICULARS.matcher(table.table()).replaceAll("?").toLowerCase(Locale.ROOT);
            return new Wording(
                    words,
                    words.stream()
                            .filter(word -> word.contains("?")
                                    || word.toLowerCase(Locale.ROOT).contains(name))
                            .collect(Collectors.toSet()));
        }

        /** Compared word by word, since a table may be named like any other word of the message. */
        boolean isLike(Wording other) {
            return IntStream.range(0, words.size())
                    .allMatch(at -> words.get(at).equals(other.words.get(at))
                            || (ownNames.contains(words.get(at)) && other.ownNames.contains(other.words.get(at))));
        }
    }
}
