package dev.bulkhead.engine.stream.shared;

import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.relay.Inquest;
import dev.bulkhead.engine.stream.feed.Heirs;
import dev.bulkhead.engine.stream.table.Copy;
import dev.bulkhead.engine.stream.table.Setup;
import dev.bulkhead.model.TablePath;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** Asks the leader's {@link Probate}, since the former table may have been any worker's. */
final class SharedHeirs implements Heirs {
    private final Term term;
    private final Setup setup;
    private final Set<String> unanswered = ConcurrentHashMap.newKeySet();
    private final Set<TablePath> heirs = ConcurrentHashMap.newKeySet();

    SharedHeirs(Term term, Setup setup) {
        this.term = term;
        this.setup = setup;
        term.on(Inquest.ANSWER, (leader, answer) -> {
            answer.former().forEach(setup.shapers()::forget);
            if (unanswered.contains(answer.id())) {
                heirs.addAll(answer.tables());
                unanswered.remove(answer.id());
            }
        });
    }

    @Override
    public BooleanSupplier whenKnown(List<Copy> copies) throws Fault.Shared {
        List<TablePath> candidates =
                Heirs.candidates(copies).stream().map(Draft.Entry::path).toList();
        String id = java.util.UUID.randomUUID().toString();
        if (!candidates.isEmpty()) {
            unanswered.add(id);
            term.post(term.deal().leader(), Inquest.QUESTION, new Inquest(id, candidates, List.of()));
        }
        return () -> !unanswered.contains(id);
    }

    /** The journal has what they have inherited. */
    @Override
    public void install(List<Copy> copies) throws Fault.Shared {
        for (Copy copy : copies) {
            TablePath table = copy.table().path();
            if (heirs.remove(table)) {
                Side.sink(setup.place().job()).run(() -> setup.shapers().reread(table));
            }
        }
    }
}
