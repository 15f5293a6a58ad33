package dev.bulkhead.agent.input;

import dev.bulkhead.agent.Input;
import dev.bulkhead.agent.Intake;
import dev.bulkhead.model.Daemon;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** Listens on a loopback port, and gives each sender a thread. */
final class PortInput implements Input {
    private static final String CROWDED = "connections";

    private final int port;
    private final Semaphore connections;
    private final Semaphore largeBuffers;
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

    PortInput(int port, Semaphore connections, Semaphore largeBuffers) {
        this.port = port;
        this.connections = connections;
        this.largeBuffers = largeBuffers;
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException {
        try (ServerSocketChannel listener = ServerSocketChannel.open()) {
            listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), PortType.MAX_CONNECTIONS);
            intake.note("takes events on port " + listener.socket().getLocalPort());
            while (true) {
                admit(listener.accept(), intake);
            }
        } catch (BindException taken) {
            throw new IOException(
                    "port " + port + " cannot be opened (" + taken.getMessage() + "). Free it, or choose another",
                    taken);
        } catch (ClosedByInterruptException stopped) {
            threads.forEach(Thread::interrupt);
            throw new InterruptedException();
        }
    }

    private void admit(SocketChannel channel, Intake intake) {
        EventConnection connection = new EventConnection(channel.socket());
        if (!connections.tryAcquire()) {
            String reason = "the agent has " + PortType.MAX_CONNECTIONS
                    + " connections, and refuses more. Have senders close theirs, or share them";
            intake.problem(CROWDED, reason);
            connection.refuse(reason);
            return;
        }
        intake.resolved(CROWDED);
        Thread thread = Daemon.thread("events-" + port, () -> {
            try {
                connection.serve(intake, largeBuffers);
            } finally {
                connections.release();
                threads.remove(Thread.currentThread());
            }
        });
        threads.add(thread);
        thread.start();
    }
}
