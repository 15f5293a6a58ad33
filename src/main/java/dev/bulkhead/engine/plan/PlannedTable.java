package dev.bulkhead.engine.plan;

import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.SourceTable;

/** A table that can be tried. */
public record PlannedTable(SourceTable source, Destination destination) {

    public TablePath path() {
        return destination.source();
    }
}
