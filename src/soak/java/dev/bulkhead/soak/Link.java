package dev.bulkhead.soak;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bulkhead.testing.TcpProxy;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The job's way to one server, through a proxy that can cut it, stall it, and pick out single requests. */
final class Link implements AutoCloseable {
    /** What the requests of one connection are like. */
    interface Protocol {
        boolean commits(String request);
    }

    private final TcpProxy proxy;
    private final AtomicInteger stalls = new AtomicInteger();
    private final AtomicLong heldUp = new AtomicLong();
    /** Present while a commit is to be cut: whether the server gets it. */
    private final AtomicReference<Boolean> ambush = new AtomicReference<>();

    private volatile Function<String, TcpProxy.Fate> guard = request -> TcpProxy.Fate.PASS;
    private volatile Consumer<String> listener = answer -> {};

    Link(int serverPort) {
        this(serverPort, () -> request -> false);
    }

    Link(int serverPort, Supplier<Protocol> protocols) {
        proxy = new TcpProxy(serverPort, () -> new Watch(protocols.get()));
    }

    int port() {
        return proxy.port();
    }

    /** It is asked about each request, and may hold it up. */
    void guard(Function<String, TcpProxy.Fate> judge) {
        guard = judge;
    }

    /** It hears all that the server sends. */
    void listen(Consumer<String> answers) {
        listener = answers;
    }

    /** Returns whether the job has a connection. */
    boolean awaitUse(Duration patience) {
        return Wait.until(patience, proxy::hasClients);
    }

    /** Returns whether there was a connection to cut. */
    boolean cut(Duration patience) {
        boolean used = awaitUse(patience);
        proxy.dropConnections();
        return used;
    }

    /** Holds all bytes up, and then delivers them late or never. Returns whether there were any. */
    boolean stall(Duration length, boolean thenCut, Duration patience) {
        long before = heldUp.get();
        stalls.incrementAndGet();
        try {
            boolean met = Wait.until(patience, () -> heldUp.get() > before);
            Wait.pause(length);
            if (thenCut) {
                proxy.dropConnections();
            }
            return met;
        } finally {
            stalls.decrementAndGet();
        }
    }

    /** Cuts the job off at its next commit. Its session stays at the server for the length. Returns whether a commit came. */
    boolean cutCommit(boolean arrives, Duration length, Duration patience) {
        synchronized (ambush) {
            ambush.set(arrives);
            Wait.until(patience, () -> ambush.get() == null);
            if (ambush.getAndSet(null) != null) {
                return false;
            }
        }
        Wait.pause(length);
        proxy.dropAbandoned();
        return true;
    }

    @Override
    public void close() {
        proxy.close();
    }

    private final class Watch implements TcpProxy.Tap {
        private final Protocol protocol;
        private volatile boolean losesAnswer;

        Watch(Protocol protocol) {
            this.protocol = protocol;
        }

        @Override
        public TcpProxy.Fate judge(byte[] bytes, int count) {
            String request = passing(bytes, count);
            TcpProxy.Fate fate = guard.apply(request);
            Boolean arrives = (fate == TcpProxy.Fate.PASS && protocol.commits(request)) ? ambush.getAndSet(null) : null;
            if (arrives == null) {
                return fate;
            }
            losesAnswer = arrives;
            return arrives ? TcpProxy.Fate.PASS : TcpProxy.Fate.CUT;
        }

        @Override
        public boolean delivers(byte[] bytes, int count) {
            String answer = passing(bytes, count);
            listener.accept(answer);
            return !losesAnswer || answer.startsWith("HTTP/1.1 100");
        }

        private String passing(byte[] bytes, int count) {
            while (stalls.get() > 0) {
                heldUp.incrementAndGet();
                Wait.pause(Duration.ofMillis(50));
            }
            return new String(bytes, 0, count, ISO_8859_1);
        }
    }
}
