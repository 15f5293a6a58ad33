package dev.bulkhead.engine.stream;

import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.stream.feed.Launch;
import dev.bulkhead.engine.stream.feed.Logs;
import dev.bulkhead.engine.stream.feed.Outset;
import dev.bulkhead.engine.stream.shared.Crew;
import dev.bulkhead.job.EndSpec;
import dev.bulkhead.job.Job;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Warnings;
import java.time.Clock;
import java.util.Optional;

/** Connects both ends of a streaming job, and takes it up alone or with the other workers of a term. */
public final class Outsets {

    private Outsets() {}

    public static Outset open(Job job, Outset.Wish wish, Warnings warnings, Clock clock) throws Fault.Shared {
        ChangeLog log = Logs.open(job, warnings);
        Sink sink = null;
        try {
            Optional<Term> shared = wish.tenure().term().filter(Term::isShared);
            if (shared.map(Term::leads).orElse(true)) {
                Logs.requireUsable(job, log);
            }
            EndSpec to = job.sink().end();
            sink = Side.sink(job).call(() -> to.connector().sink(to.address(), to.options(), warnings));
            sink.expectChanges();
            Judge judge = new Judge(job, log, sink, clock);
            Launch launch = new Launch(job, wish, log, sink, judge, warnings);
            if (shared.isPresent()) {
                return new Crew(launch, shared.get()).outset();
            }
            Outset whole = launch.connect();
            return launch.whileLeading(whole.journal(), whole::reading);
        } catch (RuntimeException | Error failure) {
            log.close();
            if (sink != null) {
                sink.close();
            }
            throw failure;
        }
    }
}
