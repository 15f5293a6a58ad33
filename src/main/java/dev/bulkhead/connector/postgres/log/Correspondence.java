package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.connector.postgres.catalog.PgTypes;
import dev.bulkhead.plugin.TableChangedException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells which columns an announcement means. It has only their names, from some time between an earlier structure and the
 * present one, and a name may have belonged to one column then and to another now.
 */
record Correspondence(Blueprint before, Blueprint now, Announcement logged) {
    /** Each name with two meanings doubles the readings. */
    private static final int MOST_READINGS = 256;

    /** For each announced column, its number. */
    List<Integer> numbers() throws TableChangedException {
        List<List<Integer>> readings = List.of(new ArrayList<>());
        for (Announcement.Item item : logged.items()) {
            List<Integer> meanings = meanings(item);
            List<List<Integer>> longer = new ArrayList<>();
            for (List<Integer> reading : readings) {
                for (int number : meanings) {
                    longer.add(
                            Stream.concat(reading.stream(), Stream.of(number)).toList());
                }
            }
            if (longer.size() > MOST_READINGS) {
                throw unclear();
            }
            readings = longer;
        }
        List<List<Integer>> possible =
                readings.stream().filter(this::isPossible).toList();
        if (possible.size() != 1) {
            throw unclear();
        }
        return possible.get(0);
    }

    private List<Integer> meanings(Announcement.Item item) throws TableChangedException {
        List<Integer> named = Stream.of(before, now)
                .flatMap(table -> table.field(item.name()).stream())
                .map(Field::number)
                .distinct()
                .toList();
        if (named.isEmpty()) {
            throw new TableChangedException("its column " + item.name() + " came and went");
        }
        List<Integer> fitting =
                named.stream().filter(number -> mayHaveHadType(number, item)).toList();
        if (fitting.isEmpty()) {
            throw new TableChangedException("its column " + item.name() + " has had another type for a while");
        }
        return fitting;
    }

    /** Without a rewrite, a column only ever gets wider. So the present type holds all that one on the way to it did. */
    private boolean mayHaveHadType(int number, Announcement.Item item) {
        Optional<Field> old = before.field(number);
        return old.filter(field -> field.hasTypeOf(item)).isPresent()
                || now.field(number)
                        .filter(field ->
                                field.type() == item.type() || field.values().family() == PgTypes.family(item.type()))
                        .isPresent();
    }

    private boolean isPossible(List<Integer> numbers) {
        Set<Integer> present = new HashSet<>(numbers);
        if (present.size() < numbers.size()
                || (before.ordered()
                        && now.ordered()
                        && !numbers.equals(numbers.stream().sorted().toList()))) {
            return false;
        }
        boolean keepsSurvivors = before.logged().stream()
                .map(Field::number)
                .allMatch(
                        number -> present.contains(number) || now.field(number).isEmpty());
        // A number that is skipped was a column's, which may be the one that the log means.
        int last = numbers.stream().max(Integer::compare).orElse(0);
        return keepsSurvivors
                && IntStream.rangeClosed(before.highest() + 1, last)
                        .allMatch(number -> present.contains(number)
                                || now.field(number).filter(Field::omitted).isPresent());
    }

    private static TableChangedException unclear() {
        return new TableChangedException(
                "columns have come and gone or traded names, and the log does not tell which ones a change means");
    }
}
