package dev.bulkhead.engine.team;

import dev.bulkhead.engine.cluster.Cluster;
import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.run.Ending;
import dev.bulkhead.engine.run.Share;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A worker does what a job does once while it leads, and tells of the end if it is the last.
 *
 * @param term that of the try at hand
 */
record ClusterShare(Cluster cluster, Supplier<Optional<Term>> term, SharedChronicle chronicle, Ending ending)
        implements Share {

    @Override
    public boolean leads() {
        return cluster.latest().filter(Term::leads).isPresent();
    }

    @Override
    public boolean tellsStart() {
        return term.get()
                .filter(own -> own.leads() && own.deal().gathering().isEmpty())
                .isPresent();
    }

    @Override
    public boolean tellsEnd() {
        return chronicle.tellsEnd();
    }

    @Override
    public boolean hasLeftOthers() {
        return chronicle.hasLeftOthers() && !ending.isStopped();
    }

    @Override
    public long committedRows(long own) {
        return cluster.standings().gainedRows();
    }
}
