package dev.bulkhead.connector.edge.ingress;

import dev.bulkhead.edge.Reason;
import dev.bulkhead.model.AgentStatus;
import dev.bulkhead.model.Daemon;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;

/** The socket at which agents connect. Each connection has its own threads, so none can hold up another. */
public final class Ingress implements Closeable {

    /** Connections that have not said who they are. */
    static final int MAX_STRANGERS = 128;

    private static final int BACKLOG = 1024;
    private static final Duration GLANCE = Duration.ofMillis(100);
    private static final Duration FAREWELL = Duration.ofSeconds(5);

    private final ServerSocket server;
    private final Reception reception;
    private final List<Session> sessions = new CopyOnWriteArrayList<>();
    private final Thread acceptor = Daemon.thread("bulkhead-edge-accept", this::accept);

    private Ingress(ServerSocket server, Reception reception) {
        this.server = server;
        this.reception = reception;
    }

    public static Ingress listen(IngressSettings settings, Intake intake) throws IOException {
        ServerSocket server;
        try {
            server = new ServerSocket(settings.port(), BACKLOG, InetAddress.getByName(settings.host()));
        } catch (IOException taken) {
            throw new IOException(
                    "The job cannot listen for agents at " + settings.host() + ", port " + settings.port() + " ("
                            + taken.getMessage()
                            + "). Set source.port to a free port, and source.host to an address of this machine",
                    taken);
        }
        Ingress ingress = new Ingress(server, new Reception(settings, intake, Clock.systemUTC()));
        ingress.acceptor.start();
        Daemon.thread("bulkhead-edge-watch", ingress::watch).start();
        return ingress;
    }

    public int port() {
        return server.getLocalPort();
    }

    /** Those that are connected, and those that were. */
    public List<AgentStatus> agents() {
        return reception.roster().statuses();
    }

    /** Ends every connection, without waiting. The agents come back by themselves. */
    public void disconnectAll(String message) {
        sessions.forEach(session -> session.line().end(Reason.CLOSING, message));
    }

    /** Frees the port, and waits a few seconds at most for the visits to end. */
    @Override
    public void close() throws IOException {
        server.close();
        try {
            acceptor.join(FAREWELL.toMillis());
            disconnectAll("the job has stopped listening. What it has not acknowledged is sent again later");
            long deadline = System.nanoTime() + FAREWELL.toNanos();
            for (Session session : sessions) {
                session.awaitEnd(Duration.ofNanos(deadline - System.nanoTime()));
            }
        } catch (InterruptedException hurried) {
            sessions.forEach(session -> session.line().close());
            Thread.currentThread().interrupt();
        }
    }

    private void accept() {
        while (!server.isClosed()) {
            try {
                serve(server.accept());
            } catch (IOException closedOrOutOfFiles) {
                if (!server.isClosed()) {
                    LockSupport.parkNanos(GLANCE.toNanos());
                }
            }
        }
    }

    private void serve(Socket socket) {
        makeRoom();
        Session session = new Session(new Line(socket, reception.settings()), reception);
        sessions.add(session);
        try {
            Daemon.thread("bulkhead-edge-read", () -> {
                        try {
                            session.run();
                        } finally {
                            sessions.remove(session);
                        }
                    })
                    .start();
        } catch (OutOfMemoryError noThread) {
            sessions.remove(session);
            session.line().close();
        }
    }

    /** The oldest strangers give way, since refusing the newest would let idle sockets lock every agent out. */
    private void makeRoom() {
        List<Session> strangers = sessions.stream().filter(Session::isStranger).toList();
        for (int at = 0; at <= strangers.size() - MAX_STRANGERS; at++) {
            Line line = strangers.get(at).line();
            line.end(Reason.BUSY, "more than " + MAX_STRANGERS + " connections have yet to say hello. Try again");
            if (at <= strangers.size() - 2 * MAX_STRANGERS) {
                line.close();
            }
        }
    }

    private void watch() {
        while (acceptor.isAlive() || !sessions.isEmpty()) {
            LockSupport.parkNanos(GLANCE.toNanos());
            sessions.forEach(session -> session.line().enforceDeadline());
        }
    }
}
