package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.schema.Shapers;
import dev.bulkhead.engine.stream.table.Setup;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Structure;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What the tables that a job no longer has have left behind, as these shapers know it. */
public record Estate(Setup setup, Shapers shapers, List<Draft.Entry> present) {
    /** A target that another table still writes to is not a former table's own. */
    Map<TablePath, Structure> gone() {
        Set<TablePath> paths = present.stream().map(Draft.Entry::path).collect(Collectors.toSet());
        Set<TablePath> used = present.stream()
                .filter(table -> shapers.of(table.path()).current().isPresent())
                .map(table -> table.destination().target())
                .collect(Collectors.toSet());
        return shapers.structures(table -> !paths.contains(table)
                && shapers.of(table)
                        .current()
                        .filter(last -> used.contains(last.target()))
                        .isEmpty());
    }

    /** Those of the candidates that are former tables, by their former names. */
    public Map<TablePath, Destination> heirs(List<Draft.Entry> candidates) throws Fault.Shared {
        Map<TablePath, Structure> gone = gone();
        Map<TablePath, Destination> heirs = new HashMap<>();
        if (!gone.isEmpty()) {
            Map<TablePath, Destination> byName =
                    candidates.stream().collect(Collectors.toMap(Draft.Entry::path, Draft.Entry::destination));
            Map<TablePath, TablePath> names =
                    Side.source(setup.place().job()).call(() -> setup.log().successors(gone));
            names.forEach((former, name) -> {
                Destination heir = byName.get(name);
                // A table that has had several names has left several targets, and it is not known which is the
                // latest.
                if (heir != null && Collections.frequency(names.values(), name) == 1) {
                    heirs.put(former, heir);
                }
            });
        }
        return heirs;
    }

    public void bequeath(TablePath former, Destination heir) throws Fault.Shared {
        Side.sink(setup.place().job()).run(() -> {
            shapers.bequeath(former, heir);
            // The heir's copy sets their rows aside again.
            setup.admissions().all().discard(former);
        });
    }
}
