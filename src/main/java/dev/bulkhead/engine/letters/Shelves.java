package dev.bulkhead.engine.letters;

import dev.bulkhead.plugin.Journal;
import dev.bulkhead.state.StateStore;

/** The shelf that has a job's letters for certain, and the state store, which is that shelf or a copy of it. */
record Shelves(Shelf truth, StoreShelf store) {

    /** The journal has been claimed, if one can be kept. */
    static Shelves open(Journal journal, StateStore store) throws Exception {
        StoreShelf stored = new StoreShelf(store, !journal.isKept());
        if (!journal.isKept()) {
            return new Shelves(stored, stored);
        }
        Shelf journalled = new JournalShelf(journal);
        stored.handOver(journalled);
        return new Shelves(journalled, stored);
    }

    /** @param heads whether reasons may have changed */
    void mirror(boolean heads) throws Exception {
        if (truth.commitsWithRows()) {
            store.mirror(truth, heads);
        }
    }
}
