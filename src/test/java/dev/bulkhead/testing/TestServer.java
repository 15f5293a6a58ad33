package dev.bulkhead.testing;

import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A throw-away database server on loopback. It is removed when it is closed, or else when the JVM ends. */
public abstract class TestServer implements AutoCloseable {

    private static final AtomicInteger DATABASES = new AtomicInteger();

    final ServerFolder home;
    /** Of two settings with one name, the later holds. */
    final List<String> settings = new ArrayList<>();

    private final int port = ServerFolder.freePort();
    private Process process;

    TestServer(boolean durable) {
        home = new ServerFolder(durable);
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    public int port() {
        return port;
    }

    public Path folder() {
        return home.path();
    }

    /** The self-signed certificate for {@code localhost} of a server that was started with TLS. */
    public Path certificate() {
        return home.certificate();
    }

    /** A fresh, empty database. */
    public TestDatabase database() {
        String name = "db" + DATABASES.incrementAndGet();
        system().execute(creation(name));
        return database(name);
    }

    /** A database that exists already, such as one that a replica has from its primary. */
    public abstract TestDatabase database(String name);

    /** Starts the server on its port, unless it runs, and waits until it answers. */
    public synchronized void start() {
        if (process != null && process.isAlive()) {
            return;
        }
        Process started = home.launch(command());
        process = started;
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(25))
                .pollInSameThread()
                .until(() -> !started.isAlive() || answers());
        if (!started.isAlive()) {
            throw home.failure("The server did not start");
        }
    }

    /** Shuts the server down cleanly, without waiting for its sessions to end. */
    public void stop() {
        end(true);
    }

    /** Kills the server. What it has committed stays. */
    public void crash() {
        end(false);
    }

    /** Stops the server, unless it is down, and starts it with any further settings. */
    public synchronized void restart(String... further) {
        stop();
        settings.addAll(List.of(further));
        start();
    }

    /** A read-only server that has what this one has now, and follows it. */
    public abstract TestServer replica();

    /** Waits until this replica has replayed all that its primary has written. */
    public abstract void catchUpWith(TestServer primary);

    /** Makes this replica stop following, and accept writes. */
    public abstract void promote();

    @Override
    public synchronized void close() {
        crash();
        home.remove();
    }

    abstract TestDatabase system();

    abstract String creation(String database);

    abstract List<String> command();

    abstract void halt(Process server, boolean cleanly);

    private synchronized void end(boolean cleanly) {
        if (process != null && process.isAlive()) {
            halt(process, cleanly);
            if (!Unchecked.get(() -> process.waitFor(1, TimeUnit.MINUTES))) {
                throw home.failure("The server did not stop");
            }
        }
    }

    private boolean answers() {
        try {
            return system().value("SELECT 1").equals("1");
        } catch (IllegalStateException notYet) {
            return false;
        }
    }
}
