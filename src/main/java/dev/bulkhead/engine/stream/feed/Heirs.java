package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.stream.table.Copy;
import dev.bulkhead.engine.stream.table.TableStream;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Finds the new tables that are old ones under another name, so that their targets are renamed too. */
public interface Heirs {
    /** Tells when it can be known who these tables are. */
    BooleanSupplier whenKnown(List<Copy> copies) throws Fault.Shared;

    /** Called before the copies start. */
    void install(List<Copy> copies) throws Fault.Shared;

    /** The tables that have no past yet, and a target to themselves. */
    static List<Draft.Entry> candidates(List<Copy> copies) {
        return copies.stream()
                .map(Copy::table)
                .filter(table -> table.shaper().current().isEmpty())
                .map(TableStream::entry)
                .filter(table -> !table.destination().hasOtherTables())
                .toList();
    }
}
