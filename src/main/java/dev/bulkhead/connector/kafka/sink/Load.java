package dev.bulkhead.connector.kafka.sink;

import dev.bulkhead.plugin.DataSaveMode;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Footprint;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.plugin.TableWriter;
import dev.bulkhead.plugin.TargetTable;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.admin.NewTopic;

/** One table's copy into its topic. Its writers share it. */
final class Load implements TargetTable {

    private final Site site;
    private final Feed feed;
    private final SaveModes modes;
    private final boolean followed;

    /** Numbers its writers from a random place, since other processes may add chunks too. */
    private final AtomicLong writers =
            new AtomicLong(ThreadLocalRandom.current().nextLong(Long.MAX_VALUE / 2));

    private volatile Footprint footprint;
    private volatile boolean partial;
    private volatile boolean torn;

    /** @param followed whether changes follow the copy */
    Load(Site site, Feed feed, SaveModes modes, boolean followed) {
        this.site = site;
        this.feed = feed;
        this.modes = modes;
        this.followed = followed;
        this.footprint = new Footprint(Footprint.Sort.JOINED, false, feed.hasKey());
    }

    Load resuming(Footprint earlier, boolean rows) {
        footprint = earlier;
        partial = rows;
        return this;
    }

    Feed feed() {
        return feed;
    }

    /** Whether it is no copy, but brings dead letters. Their replay has this save mode, and no SQL. */
    boolean isReplay() {
        Destination destination = feed.destination();
        return destination.dataSaveMode().equals(Optional.of(DataSaveMode.CUSTOM_PROCESSING))
                && !destination.runsCustomSql();
    }

    /** Begins the copy, or begins it again. Returns whether a truncation has to come first. */
    boolean prepare() throws Exception {
        SaveModes.Start start = modes.prepare(feed);
        footprint = start.footprint();
        torn = false;
        return start.truncates();
    }

    void markPartial() {
        partial = true;
    }

    /** A writer has failed after readers got some of its rows. */
    void markTorn() {
        torn = true;
    }

    void requireIntact() throws TableChangedException {
        if (torn) {
            throw new TableChangedException("a chunk failed after it had outlasted one of Kafka's transactions");
        }
    }

    /** Any other copy is never resumed, and readers should not see rows that it would have to take back. */
    @Override
    public boolean acceptsChunks() {
        return feed.hasKey() && !followed;
    }

    /** A long one commits in parts. */
    @Override
    public boolean undoesChunks() {
        return false;
    }

    @Override
    public boolean hasKey() {
        return feed.hasKey();
    }

    @Override
    public void check() throws Exception {
        site.journal().requireRights();
        modes.check(feed);
        Optional<NewTopic> changes = site.plans().ofSchemaChanges();
        if (changes.isPresent()) {
            site.plans().check(changes.get(), feed.destination());
        }
    }

    @Override
    public TableWriter open() {
        return new LoadWriter(site, this, writers.incrementAndGet());
    }

    @Override
    public Footprint footprint() {
        return footprint;
    }

    @Override
    public boolean completesAtomically() {
        return true;
    }

    @Override
    public boolean isPartial() {
        return partial;
    }
}
