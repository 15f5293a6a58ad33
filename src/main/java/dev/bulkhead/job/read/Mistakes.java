package dev.bulkhead.job.read;

import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Origin;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** Collects a file's mistakes, so that they are told together and in the order of its lines. */
final class Mistakes implements Consumer<Mistake> {
    private static final int MOST = 1000;

    private final List<Mistake> found = new ArrayList<>();

    @Override
    public void accept(Mistake mistake) {
        found.add(mistake);
        if (found.size() == MOST) {
            found.add(new Mistake(Origin.NOWHERE, "the search for mistakes stopped after " + MOST));
            stopAtAny();
        }
    }

    void stopAtAny() {
        if (!found.isEmpty()) {
            throw new InvalidJobException(found.stream()
                    .distinct()
                    .sorted(Comparator.comparingInt(mistake -> mistake.origin().line() == 0
                            ? Integer.MAX_VALUE
                            : mistake.origin().line()))
                    .toList());
        }
    }
}
