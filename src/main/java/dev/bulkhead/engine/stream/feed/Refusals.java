package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Tries;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import java.util.HashMap;
import java.util.Map;

/** Judges why the log does not have some tables' changes, and remembers for how long. One thread at a time uses it. */
public final class Refusals {
    private final Judge judge;
    private final Map<TablePath, Tries> tries = new HashMap<>();

    public Refusals(Judge judge) {
        this.judge = judge;
    }

    /** The table's failure, or a fault that may pass by the next look. The leader's judgement stands. */
    public Fault judge(TablePath table, Exception reason) throws Fault.Shared {
        Fault fault;
        if (reason instanceof Fault judged) {
            fault = judged;
        } else if (reason instanceof Refusal plain && plain.scope() == Scope.TABLE) {
            fault = new Fault.OfTable(judge.blame(table, Phase.SOURCE_INIT, reason));
        } else {
            fault = judge.judge(table, Phase.SOURCE_INIT, reason, tries.computeIfAbsent(table, first -> new Tries()));
        }
        if (fault instanceof Fault.Shared shared) {
            throw shared;
        }
        return fault;
    }

    public static boolean findsMissing(Exception reason) {
        if (reason instanceof Fault.OfTable judged) {
            return judged.failure().evidence().cause() == Cause.MISSING_TABLE;
        }
        return reason instanceof Refusal plain && plain.evidence().cause() == Cause.MISSING_TABLE;
    }

    public void forget(TablePath table) {
        tries.remove(table);
    }
}
