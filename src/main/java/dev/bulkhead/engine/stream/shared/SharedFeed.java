package dev.bulkhead.engine.stream.shared;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.relay.Tap;
import dev.bulkhead.engine.stream.feed.Dealer;
import dev.bulkhead.engine.stream.feed.Feed;
import dev.bulkhead.engine.stream.feed.Heirs;
import dev.bulkhead.engine.stream.feed.Tracker;
import dev.bulkhead.engine.stream.table.Roster;
import dev.bulkhead.plugin.Edit;
import java.util.Optional;

/** For each worker of a term that has several. The leader's also holds the {@link Capture}, and else is like the others'. */
record SharedFeed(
        Optional<Capture> capture,
        Tap tap,
        Dealer dealer,
        Roster roster,
        @Override Gazette surveys,
        @Override Heirs heirs,
        @Override Tracker tracker)
        implements Feed {

    /** The leader has recorded the job's opening. */
    @Override
    public Edit opening() {
        return Edit.NONE;
    }

    /** The sink was readied with the outset. */
    @Override
    public void begin() {}

    @Override
    public void read() throws Exception {
        capture.ifPresent(Capture::start);
        tap.run(dealer);
    }

    @Override
    public void tend() throws Fault.Shared {
        surveys.release(roster);
    }

    @Override
    public void close() {
        tap.close();
        capture.ifPresent(Capture::close);
    }
}
