package dev.bulkhead.bench.workload;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Puts a loopback server at a distance. Bytes are delayed but not held up: many can be under way, as on a real line. */
final class DelayingProxy implements AutoCloseable {

    private static final int PACKET_BYTES = 64 << 10;
    private static final int PACKETS_UNDER_WAY = 4096;

    /** An empty one says that the sender has hung up. */
    private record Packet(ByteBuffer bytes, long due) {}

    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicLong roundTrips = new AtomicLong();
    private final long oneWayNanos;

    DelayingProxy(int serverPort, Duration roundTrip) throws IOException {
        oneWayNanos = roundTrip.toNanos() / 2;
        inBackground(() -> {
            while (true) {
                link(listener.accept(), new Socket(InetAddress.getLoopbackAddress(), serverPort));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** How often a client has spoken first, or after an answer. Requests that are sent without waiting count once. */
    long roundTrips() {
        return roundTrips.get();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private void link(Socket client, Socket server) throws IOException {
        sockets.addAll(List.of(client, server));
        AtomicBoolean answered = new AtomicBoolean(true);
        carry(client, server, () -> roundTrips.addAndGet(answered.getAndSet(false) ? 1 : 0), () -> {});
        carry(server, client, () -> {}, () -> answered.set(true));
    }

    private void carry(Socket from, Socket to, Runnable onSending, Runnable onArrival) throws IOException {
        to.setTcpNoDelay(true);
        BlockingQueue<Packet> line = new ArrayBlockingQueue<>(PACKETS_UNDER_WAY);
        inBackground(() -> {
            byte[] buffer = new byte[PACKET_BYTES];
            try {
                InputStream in = from.getInputStream();
                for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                    onSending.run();
                    line.put(packet(buffer, count));
                }
            } finally {
                line.put(packet(buffer, 0));
            }
        });
        inBackground(() -> {
            for (ByteBuffer bytes = arrival(line); bytes.hasRemaining(); bytes = arrival(line)) {
                onArrival.run();
                to.getOutputStream().write(bytes.array(), bytes.arrayOffset(), bytes.remaining());
            }
            to.shutdownOutput();
        });
    }

    private Packet packet(byte[] buffer, int count) {
        return new Packet(ByteBuffer.wrap(Arrays.copyOf(buffer, count)), System.nanoTime() + oneWayNanos);
    }

    private static ByteBuffer arrival(BlockingQueue<Packet> line) throws InterruptedException {
        Packet packet = line.take();
        while (packet.due() - System.nanoTime() > 0) {
            LockSupport.parkNanos(packet.due() - System.nanoTime());
        }
        return packet.bytes();
    }

    private void inBackground(Traffic traffic) {
        threads.execute(() -> {
            try {
                traffic.run();
            } catch (IOException | InterruptedException closed) {
                // An end has hung up, or the proxy is closed.
            }
        });
    }

    private interface Traffic {
        void run() throws IOException, InterruptedException;
    }
}
