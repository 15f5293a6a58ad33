package dev.bulkhead.soak;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/**
 * One of the source's tables.
 *
 * @param evolves whether its columns are changed and it is truncated
 * @param busy whether it gets far more than its share of the writes. Faults choose among those
 * @param late whether it is created while the job runs
 */
record SourceTable(String name, Shape shape, boolean evolves, boolean busy, boolean late) {
    static final int FEWEST = 40;
    private static final int QUIET = 8;

    private static final List<Shape> USUAL =
            List.of(Shape.PLAIN, Shape.TYPED, Shape.COMPOSITE, Shape.KEYLESS, Shape.TOASTED);

    /** So many, and a few late and quiet ones. The canaries are spread over the order in which tables are copied. */
    static List<SourceTable> plan(int count) {
        List<SourceTable> tables = new ArrayList<>();
        int others = 0;
        for (int number = 0; number < count + count / 50 + 2; number++) {
            boolean canary = number < count && number % (count / 8) == 0;
            int rank = canary ? 0 : others++;
            Shape shape = canary ? Shape.CANARY : shapeAt(rank);
            tables.add(new SourceTable(
                    String.format(Locale.ROOT, "t%04d_%s", number, shape.name().toLowerCase(Locale.ROOT)),
                    shape,
                    shape != Shape.CANARY && shape != Shape.LEDGER && rank % 3 == 0,
                    !canary && rank < 30,
                    number >= count));
        }
        for (int number = 0; number < QUIET; number++) {
            tables.add(new SourceTable("q" + number + "_quiet", Shape.QUIET, false, false, number % 2 == 0));
        }
        return tables;
    }

    private static Shape shapeAt(int rank) {
        if (rank < 8 || rank % 20 == 19) {
            return Shape.LEDGER;
        } else if (rank < 11) {
            return Shape.LARGE;
        }
        return rank < 20 ? Shape.PLAIN : USUAL.get(rank % USUAL.size());
    }

    /** Whether the workload writes to it. */
    boolean written() {
        return shape != Shape.CANARY && shape != Shape.QUIET;
    }

    static boolean isLedger(String name) {
        return name.endsWith("_ledger");
    }

    static List<String> names(List<SourceTable> tables, Predicate<SourceTable> wanted) {
        return tables.stream().filter(wanted).map(SourceTable::name).toList();
    }
}
