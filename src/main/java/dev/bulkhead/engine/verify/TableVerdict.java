package dev.bulkhead.engine.verify;

import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * How one target compares with its source.
 *
 * @param tables more than one if the target merges them
 * @param found the differences that remain; after a failure, those that were known by then
 * @param repaired what was found at first, if a repair was committed
 * @param failure why it could not be compared or repaired
 */
public record TableVerdict(
        List<TablePath> tables, Findings found, Optional<Findings> repaired, Optional<TableFailure> failure) {

    /** From best to worst. */
    public enum Result {
        EQUAL,
        REPAIRED,
        DIFFERENT,
        FAILED
    }

    static TableVerdict failed(TableFailure failure) {
        return new TableVerdict(List.of(failure.table()), new Findings(), Optional.empty(), Optional.of(failure));
    }

    public Result result() {
        if (failure.isPresent()) {
            return Result.FAILED;
        }
        if (found.total() > 0) {
            return Result.DIFFERENT;
        }
        return repaired.isPresent() ? Result.REPAIRED : Result.EQUAL;
    }

    TableVerdict censored(UnaryOperator<String> censor) {
        return new TableVerdict(
                tables, found.censored(censor), repaired.map(before -> before.censored(censor)), failure);
    }
}
