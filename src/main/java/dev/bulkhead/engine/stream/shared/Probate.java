package dev.bulkhead.engine.stream.shared;

import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.relay.Inquest;
import dev.bulkhead.engine.schema.Shapers;
import dev.bulkhead.engine.stream.feed.Estate;
import dev.bulkhead.engine.stream.table.Setup;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Position;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/**
 * The leader's part in a renamed table's change of hands. It alone has seen the log's renames, and it passes a target on only
 * once the former table's worker has let go. One thread advances it.
 */
final class Probate {
    private record Case(Inquest question, Position asked) {}

    private final Term term;
    private final Setup setup;
    private final Herald herald;
    private final Supplier<Position> dealt;
    private final Queue<Inquest> questions = new ConcurrentLinkedQueue<>();

    /** With the former tables that were still being let go when it was last looked into. */
    private final Map<Case, Set<TablePath>> awaited = new LinkedHashMap<>();

    Probate(Term term, Setup setup, Herald herald, Supplier<Position> dealt, Runnable onQuestion) {
        this.term = term;
        this.setup = setup;
        this.herald = herald;
        this.dealt = dealt;
        term.on(Inquest.QUESTION, (worker, question) -> {
            questions.add(question);
            onQuestion.run();
        });
    }

    void advance() throws Fault.Shared {
        for (Inquest question = questions.poll(); question != null; question = questions.poll()) {
            if (herald.hasLost() || hasEarlierLosses()) {
                awaited.put(new Case(question, Side.source(setup.place().job()).call(setup.log()::now)), Set.of());
            } else {
                term.post(Inquest.ANSWER, new Inquest(question.id(), List.of(), List.of()));
            }
        }
        for (Case open : List.copyOf(awaited.keySet())) {
            if (dealt.get().includes(open.asked())
                    && awaited.getOrDefault(open, Set.of()).stream().noneMatch(herald::isLeaving)) {
                decide(open);
            }
        }
    }

    private boolean hasEarlierLosses() {
        Set<TablePath> present = herald.last().paths();
        return !setup.shapers().structures(table -> !present.contains(table)).isEmpty();
    }

    /** What is read while a worker has not let go may be overtaken, and so only shows whom to wait for. */
    private void decide(Case open) throws Fault.Shared {
        Set<TablePath> leaving = herald.leaving();
        Shapers shapers = Side.sink(setup.place().job()).call(setup.shapers()::readAgain);
        List<Draft.Entry> present = herald.last().draft().tables();
        Set<TablePath> asked = Set.copyOf(open.question().tables());
        Estate estate = new Estate(setup, shapers, present);
        Map<TablePath, Destination> heirs = estate.heirs(
                present.stream().filter(table -> asked.contains(table.path())).toList());
        // What a worker has only staged does not show yet, and that may be all that the journal knows of a table.
        Set<TablePath> formers = setup.place().job().sink().end().connector().stages() ? leaving : heirs.keySet();
        if (formers.stream().anyMatch(leaving::contains)) {
            awaited.put(open, formers);
            return;
        }
        awaited.remove(open);
        heirs.forEach(estate::bequeath);
        if (!heirs.isEmpty()) {
            Side.sink(setup.place().job()).run(setup.sink().instants()::flush);
        }
        // Where another table is in the way at the sink, nothing has been passed on.
        List<TablePath> former = heirs.keySet().stream()
                .filter(table -> shapers.of(table).current().isEmpty())
                .toList();
        term.post(
                Inquest.ANSWER,
                new Inquest(
                        open.question().id(),
                        heirs.values().stream().map(Destination::source).toList(),
                        former));
    }
}
