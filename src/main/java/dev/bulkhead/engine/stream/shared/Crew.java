package dev.bulkhead.engine.stream.shared;

import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.relay.Briefing;
import dev.bulkhead.engine.relay.Intake;
import dev.bulkhead.engine.relay.Relay;
import dev.bulkhead.engine.relay.Tap;
import dev.bulkhead.engine.resume.Recopies;
import dev.bulkhead.engine.stream.feed.Dealer;
import dev.bulkhead.engine.stream.feed.Feed;
import dev.bulkhead.engine.stream.feed.JobTracker;
import dev.bulkhead.engine.stream.feed.Launch;
import dev.bulkhead.engine.stream.feed.Outset;
import dev.bulkhead.engine.stream.feed.Prelude;
import dev.bulkhead.engine.stream.feed.Survey;
import dev.bulkhead.engine.stream.feed.Tracker;
import dev.bulkhead.engine.stream.notes.StreamNote;
import dev.bulkhead.engine.stream.notes.StreamRecords;
import dev.bulkhead.engine.stream.table.Roster;
import dev.bulkhead.engine.stream.table.Setup;
import dev.bulkhead.job.Job;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Step;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Gives each worker of a shared term its outset. The leader starts or resumes the whole job and records that. Each worker then
 * takes its own tables up from the journal, as after a restart.
 */
public final class Crew {
    private final Launch launch;
    private final Term term;
    private final Job job;
    private final ChangeLog log;
    private final Sink sink;
    private final Judge judge;

    public Crew(Launch launch, Term term) {
        this.launch = launch;
        this.term = term;
        this.job = launch.job();
        this.log = launch.log();
        this.sink = launch.sink();
        this.judge = launch.judge();
    }

    public Outset outset() throws Fault.Shared {
        return term.leads() ? lead(launch.connect()) : follow();
    }

    private Outset lead(Outset whole) throws Fault.Shared {
        Journal journal = whole.journal();
        Tracker tracker = new JobTracker(whole);
        Side.sink(job).run(() -> {
            Edit position = tracker.edit(whole.from(), whole.from());
            journal.write(Step.CHECKPOINT, position.and(new Prelude(whole).forAllTables()));
            launch.wish().tenure().opened(whole.run());
            Recopies.forgetBatchRuns(journal);
            sink.begin(whole.run(), whole.isUnderWay());
            sink.instants().flush();
        });
        Herald herald = new Herald(term, judge);
        herald.announce(whole.survey(), List.of());
        int partitions = term.deal().workers().stream()
                .mapToInt(worker -> term.deal().partitions(worker).size())
                .sum();
        Briefing briefing = new Briefing(
                tracker.next().number(),
                log.server().lineage(),
                log.server().instance(),
                whole.survey().draft().targetSchemas(),
                Side.source(job).call(log::now).text(),
                term.side().call(() -> term.group().changes().ends(partitions)));
        term.post(Briefing.MAIL, briefing);
        Heard heard = await();
        Gazette gazette = heard.gazette();
        Outset own = take(journal, heard, whole.workers(), (outset, setup, roster, dealer, onFailure) -> {
            Capture capture = new Capture(term, outset, setup, herald, briefing, onFailure);
            return feed(Optional.of(capture), capture.relay(), gazette, outset, setup, roster, dealer);
        });
        return launch.whileLeading(journal, own::reading);
    }

    private Outset follow() throws Fault.Shared {
        Heard heard = await();
        Briefing briefing = heard.briefing();
        if (Collections.disjoint(briefing.lineage(), log.server().lineage())) {
            throw disagreement("another source");
        }
        // A replica's snapshot may lack changes that the leader has passed on already.
        if (!briefing.server().equals(log.server().instance())) {
            throw Fault.Shared.passing(
                    "This worker reaches another server of the source than the leading one does, such as a replica."
                            + " Give all workers an address that leads to one server.");
        }
        log.accompany(log.position(briefing.present()));
        Journal journal = launch.claim(briefing.schemas());
        long offset = briefing.offsets().get(Relay.partition(term, term.self()));
        Outset own = take(
                journal,
                heard,
                launch.workers(),
                (outset, setup, roster, dealer, onFailure) -> feed(
                        Optional.empty(),
                        new Intake(term, offset, log::position),
                        heard.gazette(),
                        outset,
                        setup,
                        roster,
                        dealer));
        Side.sink(job).run(() -> {
            sink.inspect(own.survey().destinations());
            sink.begin(own.run(), true);
        });
        return own;
    }

    static Fault.Shared disagreement(String what) {
        return Fault.Shared.lasting("This worker finds " + what + " than the leading one does."
                + " Give all workers the same source and sink, with the same default schemas.");
    }

    private record Heard(Briefing briefing, Gazette gazette) {}

    /** The first tidings come before the briefing. */
    private Heard await() throws Fault.Shared {
        Briefing briefing = term.side().call(() -> term.await(Briefing.MAIL));
        return new Heard(briefing, new Gazette(job, term, log.server(), sink, judge));
    }

    private Outset take(Journal journal, Heard heard, int workers, Feed.Maker feed) throws Fault.Shared {
        StreamRecords records = Side.sink(job).call(() -> StreamRecords.read(journal));
        StreamNote note = records.job()
                .filter(found -> found.number() >= heard.briefing().note())
                .orElseThrow(() -> Side.sink(job).shared(Journal.lostCommits()));
        return new Outset(
                job,
                log,
                sink,
                judge,
                workers,
                journal,
                records,
                heard.gazette().next(Survey.NONE, () -> {}),
                Outset.Start.RESUMED,
                note.run(),
                log.position(note.position()),
                Optional.empty(),
                feed);
    }

    private Feed feed(
            Optional<Capture> capture,
            Tap tap,
            Gazette gazette,
            Outset outset,
            Setup setup,
            Roster roster,
            Dealer dealer) {
        gazette.serve(setup.place(), capture);
        return new SharedFeed(
                capture,
                tap,
                dealer,
                roster,
                gazette,
                new SharedHeirs(term, setup),
                new ShareTracker(outset, Relay.partition(term, term.self()), tap, capture.map(Capture::rearguard)));
    }
}
