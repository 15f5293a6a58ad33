package dev.bulkhead.testing;

import dev.bulkhead.plugin.FailPoints;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A loopback proxy to a test's server, which stands in for a network that fails. */
public final class TcpProxy implements AutoCloseable {
    /** What becomes of some bytes that a client has sent. */
    public enum Fate {
        PASS,
        /** The server gets them, but the client is cut off before the answer. */
        PASS_AND_CUT,
        /** The client is cut off, and the server hears nothing more. */
        CUT,
        /** The server gets the first half, and then both are cut off. */
        TEAR,
        /** The server hears nothing, and the client is answered in HTTP that it may not do that. */
        FORBID
    }

    /** Watches one connection. It may hold bytes up, by not returning. */
    public interface Tap {
        /** For what the client sends. */
        Fate judge(byte[] bytes, int count);

        /** Whether the client gets these bytes of the server's. If not, it is cut off. */
        default boolean delivers(byte[] bytes, int count) {
            return true;
        }
    }

    private final ServerSocket listener =
            Unchecked.get(() -> new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
    private final List<Link> links = new CopyOnWriteArrayList<>();
    private final int serverPort;
    private final Supplier<Tap> taps;
    private volatile boolean silent;

    public TcpProxy(TestServer server) {
        this(server, () -> (bytes, count) -> Fate.PASS);
    }

    TcpProxy(TestServer server, Supplier<Tap> taps) {
        this(server.port(), taps);
    }

    public TcpProxy(int serverPort, Supplier<Tap> taps) {
        this.serverPort = serverPort;
        this.taps = taps;
        inBackground(this::accept);
    }

    /** Cuts one client off at the request that follows one with this text. Its session stays at the server. */
    public static TcpProxy cuttingOnceAfter(TestServer server, String text) {
        AtomicBoolean spent = new AtomicBoolean();
        return new TcpProxy(server, () -> {
            AtomicBoolean seen = new AtomicBoolean();
            return (bytes, count) ->
                    seen.getAndSet(new String(bytes, 0, count, StandardCharsets.ISO_8859_1).contains(text))
                                    && !spent.getAndSet(true)
                            ? Fate.CUT
                            : Fate.PASS;
        });
    }

    /** Keeps the first request with this text from the server. Its client waits for the event, and is then cut off. */
    public static TcpProxy replacingOnce(int serverPort, String text, Runnable event) {
        AtomicBoolean spent = new AtomicBoolean();
        return new TcpProxy(serverPort, () -> (bytes, count) -> {
            if (!new String(bytes, 0, count, StandardCharsets.ISO_8859_1).contains(text) || spent.getAndSet(true)) {
                return Fate.PASS;
            }
            event.run();
            return Fate.CUT;
        });
    }

    /** The server gets each request that the test picks, but its client is cut off before the answer. */
    public static TcpProxy losingAnswers(int serverPort, Predicate<byte[]> request) {
        return new TcpProxy(
                serverPort,
                () -> (bytes, count) -> request.test(Arrays.copyOf(bytes, count)) ? Fate.PASS_AND_CUT : Fate.PASS);
    }

    /** Cuts both ends off in the middle of each request whose length the test picks. */
    public static TcpProxy tearing(int serverPort, IntPredicate length) {
        return new TcpProxy(serverPort, () -> (bytes, count) -> length.test(count) ? Fate.TEAR : Fate.PASS);
    }

    public int port() {
        return listener.getLocalPort();
    }

    public String urlOf(TestDatabase database) {
        return database.url().replace(":" + serverPort + "/", ":" + port() + "/");
    }

    /** The same database and login, reached through this proxy. */
    public TestDatabase through(TestDatabase database) {
        return database.at(urlOf(database));
    }

    /** Closes both ends of every open connection. New ones work. */
    public synchronized void dropConnections() {
        links.forEach(Link::close);
        links.clear();
    }

    /** Tells the server of the clients that were cut off, as its keep-alive would in the end. */
    public synchronized void dropAbandoned() {
        links.stream().filter(link -> link.client.isClosed()).forEach(Link::close);
    }

    public boolean hasClients() {
        return links.stream().anyMatch(link -> !link.client.isClosed() && !link.upstream.isClosed());
    }

    /** From now on no connection carries anything, not even the news that one end has closed. */
    public synchronized void fallSilent() {
        silent = true;
        links.forEach(link -> link.mute = true);
    }

    /** Lets new connections work again. Those that fell silent stay so, as after a firewall forgot them. */
    public synchronized void recover() {
        silent = false;
    }

    @Override
    public void close() {
        hangUp(listener);
        dropConnections();
    }

    private void accept() throws IOException {
        while (!listener.isClosed()) {
            Socket client = listener.accept();
            try {
                open(client);
            } catch (IOException serverIsDown) {
                hangUp(client);
            }
        }
    }

    private synchronized void open(Socket client) throws IOException {
        client.setTcpNoDelay(true);
        Link link = new Link(client, new Socket(InetAddress.getLoopbackAddress(), serverPort), silent);
        links.removeIf(old -> old.client.isClosed() && old.upstream.isClosed());
        links.add(link);
        link.upstream.setTcpNoDelay(true);
        Tap tap = taps.get();
        inBackground(() -> link.carry(client, link.upstream, tap));
        inBackground(() ->
                link.carry(link.upstream, client, (bytes, count) -> tap.delivers(bytes, count) ? Fate.PASS : Fate.CUT));
    }

    private static final class Link {
        private final Socket client;
        private final Socket upstream;
        private volatile boolean mute;

        Link(Socket client, Socket upstream, boolean mute) {
            this.client = client;
            this.upstream = upstream;
            this.mute = mute;
        }

        void carry(Socket from, Socket to, Tap tap) throws IOException {
            byte[] buffer = new byte[1 << 16];
            try {
                InputStream in = from.getInputStream();
                for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                    if (mute) {
                        continue;
                    }
                    Fate fate = tap.judge(buffer, count);
                    if (fate == Fate.TEAR) {
                        to.getOutputStream().write(buffer, 0, count / 2);
                        close();
                        return;
                    }
                    if (fate == Fate.FORBID) {
                        forbid();
                        return;
                    }
                    if (fate != Fate.PASS) {
                        mute = true;
                        client.close();
                    }
                    if (fate != Fate.CUT) {
                        to.getOutputStream().write(buffer, 0, count);
                    }
                }
            } finally {
                if (!mute) {
                    to.close();
                }
            }
        }

        /** The rest of the request is read, since closing before that would take the answer back. */
        private void forbid() throws IOException {
            mute = true;
            upstream.close();
            try (client) {
                client.getOutputStream()
                        .write("HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
                                .getBytes(StandardCharsets.ISO_8859_1));
                client.getInputStream().transferTo(OutputStream.nullOutputStream());
            }
        }

        void close() {
            hangUp(client);
            hangUp(upstream);
        }
    }

    private static void hangUp(Closeable socket) {
        Unchecked.get(() -> {
            socket.close();
            return socket;
        });
    }

    private static void inBackground(FailPoints.Work<IOException> work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // One side has hung up, which ends this thread's job.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
