package dev.bulkhead.soak;

import dev.bulkhead.testing.KafkaServer;
import java.util.concurrent.atomic.AtomicReference;

/** What several workers need: a broker behind a proxy, and a state store, which no fault touches. */
final class Cluster implements Crashable, AutoCloseable {
    private final AtomicReference<Link> link = new AtomicReference<>();
    private final KafkaServer broker = KafkaServer.startBehind(port -> {
        link.set(new Link(port));
        return link().port();
    });
    private final Database store = Database.start(Dialect.POSTGRES);

    Link link() {
        return link.get();
    }

    String settings(String worker, int workers) {
        return "state: {url: '" + store.data().url() + "', user: "
                + store.data().user() + "}\n"
                + "cluster: {brokers: '127.0.0.1:" + link().port() + "', partitions: 12, session_timeout: 6s, worker: "
                + worker + ", min_workers: " + workers + "}\n";
    }

    @Override
    public void crash() {
        broker.kill();
    }

    @Override
    public void restart() {
        broker.resume();
    }

    @Override
    public void close() {
        broker.close();
        link().close();
        store.close();
    }
}
