package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.stream.table.Copy;
import dev.bulkhead.engine.stream.table.Roster;
import dev.bulkhead.engine.stream.table.Setup;
import dev.bulkhead.engine.stream.table.TableStream;
import dev.bulkhead.plugin.Position;
import java.util.List;
import java.util.function.BooleanSupplier;

/** For a process that has all tables, the former ones included. */
record LoneHeirs(Setup setup, Roster roster, Dealer dealer) implements Heirs {
    @Override
    public BooleanSupplier whenKnown(List<Copy> copies) throws Fault.Shared {
        if (Heirs.candidates(copies).isEmpty() || estate().gone().isEmpty()) {
            return () -> true;
        }
        Position now = Side.source(setup.place().job()).call(setup.log()::now);
        return () -> dealer.last().position().includes(now);
    }

    @Override
    public void install(List<Copy> copies) throws Fault.Shared {
        List<Draft.Entry> candidates = Heirs.candidates(copies);
        if (!candidates.isEmpty()) {
            Estate estate = estate();
            estate.heirs(candidates).forEach(estate::bequeath);
        }
    }

    private Estate estate() {
        return new Estate(
                setup,
                setup.shapers(),
                roster.present().stream().map(TableStream::entry).toList());
    }
}
