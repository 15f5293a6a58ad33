package dev.bulkhead.engine.team;

import dev.bulkhead.engine.cluster.Standings;
import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.cluster.Worker;
import dev.bulkhead.engine.orders.Deputy;
import dev.bulkhead.engine.orders.Helm;
import dev.bulkhead.engine.orders.OwnHelm;
import dev.bulkhead.engine.orders.TeamHelm;
import dev.bulkhead.engine.run.Ending;
import dev.bulkhead.engine.run.StreamTry;
import dev.bulkhead.job.Secrets;
import dev.bulkhead.model.TablePath;
import java.util.Optional;
import java.util.function.Supplier;

/** Joins one worker to the orders that are given on any. Any thread may call it. */
final class Liaison implements Deputy.Post {

    private final Standings standings;
    private final Ending ending;
    private final Secrets secrets;
    private final Supplier<Optional<Shift>> shift;
    private final Runnable tell;

    private volatile Optional<TeamHelm> helm = Optional.empty();

    Liaison(Standings standings, Ending ending, Secrets secrets, Supplier<Optional<Shift>> shift, Runnable tell) {
        this.standings = standings;
        this.ending = ending;
        this.secrets = secrets;
        this.shift = shift;
        this.tell = tell;
    }

    void began(Term term) {
        helm = Optional.of(new TeamHelm(term, this, secrets));
    }

    /** Nothing unless all workers of a term are at work. */
    Optional<Helm> helm() {
        return helm.filter(latest -> standings.isWhole()
                        && !latest.term().isOver()
                        && latest.term().isSeated())
                .map(Helm.class::cast);
    }

    /** The leader's answer to a cut-over has to come before its last word. */
    void awaitAnswers() {
        try {
            if (helm.isPresent()) {
                helm.get().awaitAnswers();
            }
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public Optional<OwnHelm> helm(Term term) {
        return shift.get()
                .filter(at -> at.term().equals(term))
                .flatMap(at -> at.own() instanceof StreamTry stream ? stream.atWork() : Optional.empty())
                .map(following ->
                        new OwnHelm(following, table -> keeper(term, table).equals(term.self()), ending::drained));
    }

    @Override
    public Worker keeper(Term term, TablePath table) {
        return standings.worker(table).orElse(term.deal().leader());
    }

    @Override
    public void tell() {
        tell.run();
    }

    @Override
    public boolean hasEnded() {
        return ending.isAdopted();
    }
}
