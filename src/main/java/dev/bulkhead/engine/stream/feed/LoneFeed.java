package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.stream.table.Roster;
import dev.bulkhead.engine.stream.table.Setup;
import dev.bulkhead.plugin.Edit;
import java.util.function.Consumer;

/** For a process that has all of the job's tables, and reads the source's log itself. */
record LoneFeed(
        Outset outset,
        Dealer dealer,
        @Override Surveys surveys,
        @Override Heirs heirs,
        @Override Tracker tracker) implements Feed {
    static Feed of(Outset outset, Setup setup, Roster roster, Dealer dealer, Consumer<Throwable> onFailure) {
        new Prelude(outset).forsaken().forEach(setup.backlogs()::giveUp);
        return new LoneFeed(
                outset,
                dealer,
                new Surveyor(outset, setup.place().listener()),
                new LoneHeirs(setup, roster, dealer),
                new JobTracker(outset));
    }

    @Override
    public Edit opening() {
        return new Prelude(outset).besidesOwnTables();
    }

    @Override
    public void begin() throws Exception {
        outset.sink().begin(outset.run(), outset.isUnderWay());
    }

    @Override
    public void read() throws Exception {
        outset.reader().orElseThrow().run(dealer);
    }
}
