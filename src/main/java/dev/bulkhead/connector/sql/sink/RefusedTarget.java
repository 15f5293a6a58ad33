package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.model.Refusal;
import dev.bulkhead.plugin.Footprint;
import dev.bulkhead.plugin.TableWriter;
import dev.bulkhead.plugin.TargetTable;

/** A target that the save mode rules out before any statement is run. */
record RefusedTarget(Refusal refusal) implements TargetTable {

    @Override
    public boolean acceptsChunks() {
        return false;
    }

    /** No complaint about a missing key is to hide the refusal. */
    @Override
    public boolean hasKey() {
        return true;
    }

    @Override
    public void check() {
        throw refusal;
    }

    @Override
    public TableWriter open() {
        throw refusal;
    }

    @Override
    public boolean isPartial() {
        return false;
    }

    @Override
    public Footprint footprint() {
        throw refusal;
    }

    @Override
    public boolean completesAtomically() {
        return true;
    }
}
