package dev.bulkhead.assist.explain;

import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Remedy;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import java.util.List;

/**
 * The tables that have failed for one cause at one end.
 *
 * @param options alternatives, the destructive ones last
 */
public record Finding(
        Cause cause, boolean atSource, String meaning, List<TableFailure> failures, List<Option> options) {
    /** A remedy, with the statements of all the tables that it is for. */
    public record Option(Remedy remedy, List<TablePath> tables) {}

    public String end() {
        return atSource ? "source" : "sink";
    }
}
