package dev.bulkhead.engine.letters;

import dev.bulkhead.job.DeadLetterSpec;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.DeadLetter;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.math.BigDecimal;
import java.util.Optional;

/** The failures of a table that has too many letters. */
final class Limits {
    private static final BigDecimal PERCENT = BigDecimal.valueOf(100);

    private Limits() {}

    static Refusal tooMany(DeadLetterSpec spec, DeadLetter.Reason last, Exception error, String hint) {
        return new Refusal(
                        Scope.TABLE,
                        "more rows cannot be copied than the " + spec.maxRows()
                                + " that dead_letters.max_rows allows; the last: " + last.message(),
                        hint,
                        error instanceof Refusal own ? own.getCause() : error)
                .showing(Evidence.of(Cause.LETTER_LIMIT));
    }

    /** @param what the sort of thing that was counted, in the plural */
    static void requireWithinRatio(DeadLetterSpec spec, long letters, long all, String what) {
        Optional<BigDecimal> exceeded = spec.maxRatio()
                .filter(ratio -> ratio.multiply(BigDecimal.valueOf(all)).compareTo(BigDecimal.valueOf(letters)) < 0);
        if (exceeded.isPresent()) {
            throw Refusal.ofTable(
                    letters + " of its " + all + " " + what + " could not be copied, more than the "
                            + exceeded.get()
                                    .multiply(PERCENT)
                                    .stripTrailingZeros()
                                    .toPlainString()
                            + "% that dead_letters.max_ratio allows",
                    "Mend the rows, or raise dead_letters.max_ratio to have them set aside and listed");
        }
    }
}
