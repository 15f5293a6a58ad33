package dev.bulkhead.engine.incremental;

import dev.bulkhead.plugin.RowFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The rows that take a target from one reach to the next.
 *
 * @param from empty for a full copy
 */
record Window(Cursor cursor, Optional<Reach> from, Reach to) {

    /** What a row has to meet, all of it. */
    List<RowFilter> filters() {
        List<RowFilter> filters = new ArrayList<>();
        from.ifPresent(start -> filters.addAll(newer(start)));
        if (cursor.keyed()) {
            return filters.stream().map(cursor::orNull).toList();
        }
        // Without a key, nothing may be read that the next run will take for new.
        filters.add(to.value().map(end -> cursor.below(end, true)).orElseGet(cursor::nothing));
        to.gap().map(this::outside).ifPresent(filters::add);
        return from.isPresent() ? filters : filters.stream().map(cursor::orNull).toList();
    }

    /** Whether rows may have arrived in the gap, which the later reach then no longer has in full. */
    private boolean entersGap() {
        return from.flatMap(Reach::gap)
                .filter(gap -> !to.gap().map(Reach.Gap::after).equals(Optional.of(gap.after())))
                .isPresent();
    }

    private List<RowFilter> newer(Reach start) {
        Optional<RowFilter> beyond = start.value().flatMap(cursor::after);
        if (beyond.isEmpty() || !entersGap()) {
            return beyond.stream().toList();
        }
        Reach.Gap gap = start.gap().orElseThrow();
        List<RowFilter> filters = new ArrayList<>();
        filters.add(new RowFilter.Either(beyond.get(), cursor.below(gap.upTo(), true)));
        gap.after().flatMap(cursor::after).ifPresent(filters::add);
        return filters;
    }

    private RowFilter outside(Reach.Gap gap) {
        RowFilter above = cursor.above(gap.upTo(), false);
        return gap.after()
                .<RowFilter>map(after -> new RowFilter.Either(above, cursor.below(after, true)))
                .orElse(above);
    }
}
