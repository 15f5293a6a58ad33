package dev.bulkhead.engine.resume;

import dev.bulkhead.engine.cluster.Mail;
import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.cluster.Worker;
import dev.bulkhead.model.Digest;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Journal;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** One process's hold on its job's journal, through all its tries. */
public final class Tenure {
    private static final Mail<String> TICKET = Mail.ofText("ticket");

    private final String owner = java.util.UUID.randomUUID().toString();
    private final Optional<ClosingMark> mark;
    private final FailPoints failPoints;
    private Optional<Term> term = Optional.empty();
    private OptionalLong token = OptionalLong.empty();
    private Optional<Opening> opening = Optional.empty();

    /** For work other than a run. */
    public Tenure(FailPoints failPoints) {
        this(Optional.empty(), failPoints);
    }

    public Tenure(Optional<ClosingMark> mark, FailPoints failPoints) {
        this.mark = mark;
        this.failPoints = failPoints;
    }

    /** The next try is in this term. */
    public synchronized void serve(Term next) {
        term = Optional.of(next);
    }

    public synchronized Optional<Term> term() {
        return term;
    }

    /** How many processes write in this try. */
    public int processes() {
        return term().map(during -> during.deal().workers().size()).orElse(1);
    }

    /** Takes the journal from any other process, unless one has taken it from this one. In a term, its leader takes it for all. */
    public void claim(Journal journal) throws Exception {
        Optional<Term> during = term();
        if (during.isPresent()) {
            enter(journal, during.get());
            return;
        }
        synchronized (this) {
            long raised = journal.claim(new Journal.Claim(owner, token, failPoints));
            token = journal.isKept() ? OptionalLong.of(raised) : token;
        }
    }

    private void enter(Journal journal, Term during) throws Exception {
        List<Worker> workers = during.deal().workers();
        Journal.Member member = new Journal.Member(
                workers.indexOf(during.self()),
                workers.size(),
                during.deal().run().isPresent(),
                during::owns);
        Journal.Claim claim =
                new Journal.Claim(Digest.of(during.id()), OptionalLong.empty(), failPoints, Optional.of(member));
        if (!during.leads()) {
            journal.join(during.await(TICKET), claim);
            return;
        }
        during.requireSeated();
        long unused = journal.claim(claim);
        // One that was frozen just before its claim must not go on to open a run, which may be a fresh one.
        during.requireSeated();
        if (during.isShared()) {
            during.post(TICKET, journal.ticket());
        }
    }

    /** The run that an earlier term has opened. A leader that failed at once may not have heard its own word of that. */
    synchronized Optional<String> underWay() {
        return term.flatMap(during ->
                during.deal().run().or(() -> opening.map(own -> own.run().id())));
    }

    /** The run that a lone process's earlier try has opened, if the journal has it and the source is still the same. */
    synchronized Optional<Opening> continuing(Records records, Set<String> source) {
        return opening.filter(any -> term.isEmpty())
                .filter(earlier -> !Collections.disjoint(earlier.run().source(), source))
                .filter(earlier -> records.run()
                        .map(RunNote::id)
                        .equals(Optional.of(earlier.run().id())))
                .map(Opening::continued);
    }

    synchronized void opened(Opening chosen) {
        opening = Optional.of(chosen);
        opened(chosen.run().id());
    }

    /** The journal has the run, so no later term may start another. */
    public void opened(String run) {
        term().filter(Term::leads).ifPresent(during -> during.opened(run));
    }

    /** The run that is finished, although its user has not heard so. */
    Optional<String> unannounced() throws IOException {
        return mark.orElseThrow().read();
    }

    void closing(String run) throws IOException {
        mark.orElseThrow().set(run);
    }
}
