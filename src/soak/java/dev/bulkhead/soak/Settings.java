package dev.bulkhead.soak;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One combination, and how hard it is tried.
 *
 * @param database the sink's kind; empty for Iceberg
 * @param rate the source's transactions in a second
 */
record Settings(
        long seed,
        Dialect source,
        Optional<Dialect> database,
        int workers,
        int tables,
        int faults,
        int rate,
        List<Kind> kinds,
        Optional<Guarantee> without,
        boolean keep) {

    /** The options that repeat it. */
    @Override
    public String toString() {
        return "--seed " + seed + " --source " + source + " --sink "
                + database.map(kind -> "database --database " + kind).orElse("iceberg") + " --workers " + workers
                + " --tables " + tables + " --faults " + faults + " --rate " + rate
                + without.map(guarantee -> " --without " + guarantee).orElse("")
                + (hasEveryKind()
                        ? ""
                        : kinds.stream().map(Kind::toString).collect(Collectors.joining(" ", " --only ", "")));
    }

    private boolean hasEveryKind() {
        return kinds.equals(
                Stream.of(Kind.values()).filter(kind -> kind.suits(workers)).toList());
    }
}
