package dev.bulkhead.camel;

import dev.bulkhead.engine.stream.feed.Feed;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Outlet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import net.sf.jsqlparser.schema.Table;

/** One try at sending a job's rows through Camel. */
final class CamelOutlet implements Outlet {

    private final Post post;
    private final ExchangeFaults faults;

    /** Users' routes run here, where they can be interrupted without harm to a worker's connections and files. */
    private final ExecutorService senders = Executors.newCachedThreadPool(Daemon.factory("bulkhead-sender"));

    CamelOutlet(Post post, ExchangeFaults faults) {
        this.post = post;
        this.faults = faults;
    }

    @Override
    public boolean takesAtOnce() {
        return true;
    }

    @Override
    public Feed feed(Table table) {
        return () -> new Dispatch(post, post.provenance(table), faults, senders);
    }

    @Override
    public void expect(Set<TablePath> targets) {
        post.expect(targets);
    }

    @Override
    public void carry(TablePath source, List<Amendment> amendments) {
        post.carry(source, amendments);
    }

    @Override
    public void close() {
        senders.shutdownNow();
    }
}
