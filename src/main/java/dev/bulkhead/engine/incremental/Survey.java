package dev.bulkhead.engine.incremental;

import dev.bulkhead.model.Kind;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.RowFilter;
import dev.bulkhead.plugin.TableReader;
import java.math.BigDecimal;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Asks the source how far this run will get, and keeps stray values from deciding that.
 *
 * @param began a time before the source's snapshot was taken, in this machine's zone
 */
record Survey(Cursor cursor, TableReader reader, ZonedDateTime began, Consumer<String> warn) {
    /** How far the source's clock may be ahead before rows without a key are held back. */
    private static final long CLOCK_SLACK_SECONDS = 60;

    private static final List<String> ABOVE_ALL_NUMBERS = List.of("NaN", "Infinity");
    private static final BigDecimal TWO = BigDecimal.valueOf(2);

    Reach after(Reach earlier) throws Exception {
        Scale scale = cursor.scale();
        Optional<String> found = scale.isTime() ? latest() : largest();
        boolean fallen = found.isPresent()
                && earlier.value()
                        .filter(mark -> scale.isAbove(mark, found.get()))
                        .isPresent();
        if (fallen) {
            warn.accept("The highest value of incremental.column is lower than in an earlier run. If rows were only"
                    + " deleted, all is well; if the values started again, run --fresh.");
        }
        Optional<String> value = fallen ? earlier.value() : found.or(earlier::value);
        return new Reach(value, value.isEmpty() || scale.isTime() ? Optional.empty() : gapBelow(value.get(), earlier));
    }

    private Optional<String> latest() throws Exception {
        Scale scale = cursor.scale();
        BigDecimal present = BigDecimal.valueOf(present());
        Optional<String> latest = reader.highest(cursor.column().name(), Chunk.WHOLE);
        Optional<BigDecimal> ahead = latest.flatMap(scale::place).map(place -> place.subtract(present));
        if (latest.isEmpty() || ahead.filter(seconds -> seconds.signum() <= 0).isPresent()) {
            return latest;
        }
        // Up to a day may be a matter of clocks and zones, and costs a table with a key nothing.
        boolean near = ahead.filter(seconds -> seconds.longValue() <= Scale.DAY).isPresent();
        Optional<String> past = highest(cursor.below(scale.atOrBefore(present).orElseThrow(), true));
        if (!past.equals(latest) && !(near && cursor.keyed())) {
            warnOfStrays(scale.type().kind() == Kind.DATE && !cursor.keyed() ? "today or later" : "in the future");
        }
        return past.filter(value -> scale.place(value).isPresent());
    }

    /** The latest time that can be a mark. A time without a zone may be UTC or this machine's. */
    private long present() {
        Kind kind = cursor.scale().type().kind();
        long offset = kind == Kind.INSTANT ? 0 : began.getOffset().getTotalSeconds();
        long now = began.toEpochSecond();
        if (kind == Kind.DATE) {
            // Without a key, the rest of a day's rows could not follow its first ones.
            return now + Math.min(0, offset) - (cursor.keyed() ? 0 : Scale.DAY);
        }
        return now + Math.max(0, offset) + (cursor.keyed() ? 1 : CLOCK_SLACK_SECONDS);
    }

    private Optional<String> largest() throws Exception {
        Optional<String> largest = reader.highest(cursor.column().name(), Chunk.WHOLE);
        for (String special : ABOVE_ALL_NUMBERS) {
            if (largest.equals(Optional.of(special))) {
                warnOfStrays("NaN or infinite");
                largest = highest(cursor.below(special, false));
            }
        }
        return largest.filter(value -> cursor.scale().place(value).isPresent());
    }

    private void warnOfStrays(String what) {
        warn.accept("In some rows incremental.column is " + what + ". "
                + (cursor.keyed()
                        ? "They do not move the mark, and every run copies them again."
                        : "As there is no key, they are not copied for as long as that is so."));
    }

    /** A gap is a stretch without rows from half of the highest value down to a quarter or less. */
    private Optional<Reach.Gap> gapBelow(String highest, Reach earlier) throws Exception {
        Scale scale = cursor.scale();
        BigDecimal half = scale.place(highest).orElseThrow().divide(TWO);
        if (half.signum() <= 0) {
            return Optional.empty();
        }
        String upTo = scale.atOrBefore(half).orElseThrow();
        Optional<String> after = highest(cursor.below(upTo, true));
        if (after.filter(value -> scale.place(value).isEmpty()).isPresent()) {
            return Optional.empty();
        }
        if (after.isPresent()
                && earlier.gap().filter(gap -> holds(gap, after.get())).isPresent()) {
            warn.accept("New rows lie far below the highest value of incremental.column, which may be a stray one."
                    + " They are copied, but correct it and run --fresh.");
        }
        boolean narrow = after.flatMap(scale::place)
                .filter(place -> place.multiply(TWO).compareTo(half) > 0)
                .isPresent();
        return narrow ? Optional.empty() : Optional.of(new Reach.Gap(after, upTo));
    }

    private boolean holds(Reach.Gap gap, String value) {
        return !cursor.scale().isAbove(value, gap.upTo())
                && gap.after()
                        .map(after -> cursor.scale().isAbove(value, after))
                        .orElse(true);
    }

    private Optional<String> highest(RowFilter among) throws Exception {
        return reader.highest(cursor.column().name(), reader.narrow(Chunk.WHOLE, among));
    }
}
