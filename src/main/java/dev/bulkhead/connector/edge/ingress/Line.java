package dev.bulkhead.connector.edge.ingress;

import dev.bulkhead.edge.Frame;
import dev.bulkhead.edge.FrameEncoder;
import dev.bulkhead.edge.Reason;
import dev.bulkhead.edge.RefusedException;
import dev.bulkhead.model.Daemon;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** One socket: its TLS, its deadline, the thread that writes to it, and its end. */
final class Line {

    private static final int TLS_HANDSHAKE = 0x16;
    /** So many bytes count as a sign of life, so a large frame may take its time on a slow link. */
    private static final int PROGRESS_BYTES = 1 << 10;
    /** Closing with bytes unread resets the connection, which could lose the refusal. */
    private static final Duration LINGER = Duration.ofSeconds(1);
    /** For writing the refusal to a peer that may not be reading. */
    private static final Duration LAST_WORD = Duration.ofSeconds(3);

    private final Socket socket;
    private final IngressSettings settings;
    private final Outbox outbox = new Outbox();
    private volatile boolean welcomed;
    private boolean waiting = true;
    private long deadline;
    private Frame.@Nullable Refusal refusal;

    Line(Socket socket, IngressSettings settings) {
        this.socket = socket;
        this.settings = settings;
        this.deadline = System.nanoTime() + settings.greeting().toNanos();
    }

    String address() {
        return socket.getInetAddress().getHostAddress();
    }

    Outbox outbox() {
        return outbox;
    }

    /** Agrees on TLS or none, and starts writing. The stream supports marks. */
    InputStream open() throws IOException {
        socket.setTcpNoDelay(true);
        if (settings.tls().isEmpty()) {
            startWriting(socket);
        }
        int first = socket.getInputStream().read();
        if (first < 0) {
            throw new EOFException();
        }
        InputStream consumed = new ByteArrayInputStream(new byte[] {(byte) first});
        if (settings.tls().isEmpty()) {
            if (first == TLS_HANDSHAKE) {
                throw new RefusedException(Reason.TLS, "the agent uses TLS, and the job does not. Give both the same");
            }
            return new Watched(new SequenceInputStream(consumed, socket.getInputStream()));
        }
        if (first != TLS_HANDSHAKE) {
            startWriting(socket);
            throw new RefusedException(Reason.TLS, "the job takes only TLS. Turn it on in the agent's file");
        }
        SSLSocket secure = (SSLSocket) settings.tls().get().getSocketFactory().createSocket(socket, consumed, false);
        try {
            secure.startHandshake();
        } catch (SSLHandshakeException failed) {
            throw new RefusedException(
                    Reason.TLS,
                    "TLS could not be agreed (" + failed.getMessage()
                            + "). Check that the agent trusts the job's certificate");
        }
        startWriting(secure);
        return new Watched(secure.getInputStream());
    }

    void welcome() {
        outbox.put("", new Frame.Welcome(settings.heartbeatMillis(), settings.silenceMillis()));
        welcomed = true;
    }

    /** From now on the peer has its time again. */
    synchronized void expect() {
        if (refusal == null) {
            waiting = true;
            deadline = System.nanoTime() + settings.silence().toNanos();
        }
    }

    /** The job is busy, which is not the peer's fault. */
    synchronized void excuse() {
        waiting = refusal != null;
    }

    synchronized void enforceDeadline() {
        if (!waiting || System.nanoTime() - deadline < 0) {
            return;
        }
        if (refusal != null) {
            close();
        } else if (welcomed) {
            end(Reason.SILENT, "next to nothing has arrived for " + settings.silenceMillis() + " ms. Check the link");
        } else {
            end(Reason.SILENT, "no hello came within " + settings.greeting().toMillis() + " ms. Check the link");
        }
    }

    /** Tells the peer, and closes soon. The first reason counts. */
    synchronized void end(Reason reason, String message) {
        if (refusal == null) {
            refusal = new Frame.Refusal(reason, message);
            outbox.finish(refusal);
            waiting = true;
            deadline = System.nanoTime() + LAST_WORD.toNanos();
        }
    }

    private synchronized void linger() {
        deadline = System.nanoTime() + LINGER.toNanos();
    }

    synchronized Optional<Frame.Refusal> refusal() {
        return Optional.ofNullable(refusal);
    }

    /** Closes, once a peer that was refused has hung up or had its time. */
    void hangUp() {
        try {
            if (refusal().isPresent()) {
                socket.getInputStream().transferTo(OutputStream.nullOutputStream());
            }
        } catch (IOException closedMeanwhile) {
            // That is what was waited for.
        } finally {
            close();
        }
    }

    /** Closes beneath TLS, which never blocks. */
    void close() {
        outbox.close();
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // Nothing is left to release.
        }
    }

    private void startWriting(Socket link) {
        Daemon.thread("bulkhead-edge-write", () -> write(link)).start();
    }

    private void write(Socket link) {
        try {
            OutputStream out = new BufferedOutputStream(link.getOutputStream(), 1 << 10);
            boolean spoken = false;
            while (!outbox.isDrained()) {
                List<Frame> frames = outbox.take(settings.heartbeatMillis());
                boolean idle = frames.isEmpty() && spoken;
                spoken |= !frames.isEmpty();
                for (Frame frame : idle ? List.<Frame>of(new Frame.Pulse()) : frames) {
                    out.write(FrameEncoder.encode(frame));
                }
                out.flush();
            }
            socket.shutdownOutput();
            linger();
        } catch (IOException | InterruptedException broken) {
            close();
        }
    }

    private final class Watched extends BufferedInputStream {
        private int arrived;

        Watched(InputStream in) {
            super(in);
        }

        @Override
        public synchronized int read(byte[] bytes, int start, int length) throws IOException {
            int read = super.read(bytes, start, length);
            arrived += Math.max(read, 0);
            if (arrived >= PROGRESS_BYTES && welcomed) {
                arrived = 0;
                expect();
            }
            return read;
        }
    }
}
