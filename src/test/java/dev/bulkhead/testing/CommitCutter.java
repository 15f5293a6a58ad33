package dev.bulkhead.testing;

import dev.bulkhead.plugin.FailPoints;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** A loopback proxy to a test server, which breaks the connection at every other commit of a table's progress. */
public final class CommitCutter implements AutoCloseable {
    public enum Loss {
        /** The server commits, and the client never hears. */
        ANSWER,
        /** The server never hears, and keeps the transaction open. */
        REQUEST
    }

    private static final Pattern PROGRESS = Pattern.compile(
            "(EXECUTE bulkhead_note|INSERT INTO \\S*_bulkhead_journal).*'(done|chunk|division)'", Pattern.DOTALL);

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicInteger commits = new AtomicInteger();
    private final TestServer server;
    private final Loss loss;

    public CommitCutter(TestServer server, Loss loss) throws IOException {
        this.server = server;
        this.loss = loss;
        inBackground(this::accept);
    }

    public String urlOf(TestDatabase database) {
        return database.url().replace(":" + server.port() + "/", ":" + listener.getLocalPort() + "/");
    }

    public int cuts() {
        return (commits.get() + 1) / 2;
    }

    private void accept() throws IOException {
        while (!listener.isClosed()) {
            Socket client = listener.accept();
            Socket upstream = new Socket(InetAddress.getLoopbackAddress(), server.port());
            for (Socket socket : List.of(client, upstream)) {
                socket.setTcpNoDelay(true);
                sockets.add(socket);
            }
            inBackground(() -> forward(client, upstream));
            inBackground(() -> {
                try (client) {
                    upstream.getInputStream().transferTo(client.getOutputStream());
                }
            });
        }
    }

    private void forward(Socket client, Socket upstream) throws IOException {
        byte[] buffer = new byte[1 << 16];
        boolean progress = false;
        for (int count = client.getInputStream().read(buffer);
                count > 0;
                count = client.getInputStream().read(buffer)) {
            String text = new String(buffer, 0, count, StandardCharsets.ISO_8859_1);
            progress = PROGRESS.matcher(text).find() || (progress && !text.contains("ROLLBACK"));
            boolean cut = progress && text.contains("COMMIT") && commits.getAndIncrement() % 2 == 0;
            progress &= !text.contains("COMMIT");
            if (cut) {
                client.close();
            }
            if (!cut || loss == Loss.ANSWER) {
                upstream.getOutputStream().write(buffer, 0, count);
            }
            if (cut) {
                return;
            }
        }
        upstream.close();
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

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
