package dev.bulkhead.seatunnel;

import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Origin;
import dev.bulkhead.option.Value;
import dev.bulkhead.seatunnel.hocon.Variables;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What there is to say about one file, and the variables with which it is read. */
final class Findings {

    private static final int MAX_MISTAKES = 1000;

    private final Variables variables;
    private final Set<Mistake> mistakes = new LinkedHashSet<>();
    private final Set<Mistake> warnings = new LinkedHashSet<>();
    private final Set<Origin> undecided = new HashSet<>();

    Findings(Variables variables) {
        this.variables = variables;
    }

    Variables variables() {
        return variables;
    }

    void mistake(Mistake mistake) {
        if (mistakes.size() < MAX_MISTAKES) {
            mistakes.add(mistake);
        }
    }

    void warn(Mistake warning) {
        warnings.add(warning);
    }

    /** Notes a value that cannot be judged, since it is wrong already or lacks a variable. */
    void undecided(Origin origin) {
        undecided.add(origin);
    }

    Translation with(Keys job) {
        Value.Mapping keys = job.toValue();
        return new Translation(keys, byLine(mistakes), byLine(warnings), Set.copyOf(undecided));
    }

    private static List<Mistake> byLine(Collection<Mistake> found) {
        return found.stream()
                .sorted(Comparator.comparingInt(one -> one.origin().line()))
                .toList();
    }
}
