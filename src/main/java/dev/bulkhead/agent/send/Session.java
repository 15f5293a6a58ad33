package dev.bulkhead.agent.send;

import dev.bulkhead.agent.spool.Holding;
import dev.bulkhead.agent.spool.Spool;
import dev.bulkhead.agent.spool.SpoolException;
import dev.bulkhead.edge.Frame;
import dev.bulkhead.edge.JobConnection;
import dev.bulkhead.edge.Reason;
import dev.bulkhead.edge.RefusedException;
import dev.bulkhead.model.Daemon;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** One connection that the job has welcomed. Its caller's thread sends, and another one listens. */
final class Session {
    private final JobConnection connection;
    private final Spool spool;
    private final Observer observer;
    private final Map<String, Lane> lanes = new LinkedHashMap<>();
    private final CompletableFuture<IOException> ending = new CompletableFuture<>();
    private volatile boolean delivered;

    Session(JobConnection connection, Spool spool, Observer observer) {
        this.connection = connection;
        this.spool = spool;
        this.observer = observer;
        spool.holdings().forEach(holding -> lanes.put(holding.input(), new Lane()));
    }

    /** Returns why the connection has ended. */
    IOException run(Duration heartbeat) throws InterruptedException {
        Thread listener = Daemon.thread("agent-listener", this::listen);
        listener.start();
        try {
            send(heartbeat);
        } catch (IOException failed) {
            // The job's last frame, which may be a refusal, says more than a broken pipe does.
            listener.join(1000);
            ending.complete(failed);
        } finally {
            connection.close();
            listener.join();
        }
        return ending.join();
    }

    boolean hasDelivered() {
        return delivered;
    }

    private void send(Duration heartbeat) throws IOException, InterruptedException {
        for (Holding input : spool.holdings()) {
            connection.send(new Frame.Open(input.input(), input.kind(), input.first(), input.next()));
        }
        long due = System.nanoTime();
        for (long heard = spool.changes().rings();
                !ending.isDone();
                heard = spool.changes().rings()) {
            if (System.nanoTime() - due >= 0) {
                connection.send(heartbeat());
                due = System.nanoTime() + heartbeat.toNanos();
            }
            boolean sent = false;
            for (Map.Entry<String, Lane> lane : lanes.entrySet()) {
                sent |= sendOne(lane.getKey(), lane.getValue());
            }
            if (!sent) {
                spool.changes().await(heard, Duration.ofNanos(due - System.nanoTime()));
            }
        }
    }

    private boolean sendOne(String input, Lane lane) throws IOException {
        OptionalLong next = lane.take(spool.holding(input));
        if (next.isEmpty()) {
            return false;
        }
        long sequence = next.getAsLong();
        try {
            connection.send(new Frame.Batch(input, sequence, spool.read(input, sequence)));
        } catch (SpoolException unreadable) {
            if (unreadable.kind() == SpoolException.Kind.DISK) {
                throw unreadable;
            } else if (sequence >= spool.holding(input).first()) {
                // Batches before it may yet be acknowledged.
                lane.hold();
                observer.stuck(input, String.valueOf(unreadable.getMessage()));
            }
        }
        return true;
    }

    private Frame heartbeat() {
        return new Frame.Heartbeat(
                spool.bytes(),
                spool.limit(),
                spool.holdings().stream()
                        .map(input -> new Frame.InputReport(
                                input.input(), input.records(), input.bytes(), observer.problem(input.input())))
                        .toList());
    }

    private void listen() {
        try {
            while (true) {
                heed(connection.receive());
                spool.changes().ring();
            }
        } catch (IOException failed) {
            ending.complete(failed);
        } finally {
            ending.complete(new IOException("the agent could not follow the job's answers"));
            connection.close();
            spool.changes().ring();
        }
    }

    private void heed(Frame frame) throws IOException {
        if (frame instanceof Frame.Resume resume) {
            resume(resume.input(), resume.next());
        } else if (frame instanceof Frame.Room room) {
            lane(room.input()).allow(room.through());
        } else if (frame instanceof Frame.Ack ack) {
            acknowledge(ack.input(), ack.through());
        } else if (frame instanceof Frame.Hold hold) {
            lane(hold.input()).hold();
            observer.held(hold.input(), hold.message());
        } else if (!(frame instanceof Frame.Pulse)) {
            throw new RefusedException(
                    Reason.MALFORMED, "the answer was none that a job gives. Check the host and the port");
        }
    }

    private void resume(String input, long next) throws IOException {
        Lane lane = lane(input);
        if (!isOurs(input, next - 1)) {
            return;
        }
        long first = spool.holding(input).first();
        if (next < first) {
            lane.hold();
            observer.stuck(
                    input,
                    "The job asks for batch " + next + ", but had acknowledged all before " + first
                            + ", so its sink has lost commits or is another one. " + SpoolException.START_ANEW);
            return;
        }
        spool.offer(input);
        observer.released(input);
        lane.resume(next);
    }

    private void acknowledge(String input, long through) throws RefusedException {
        if (isOurs(input, through)) {
            delivered |= through >= spool.holding(input).first();
            try {
                spool.acknowledge(input, through);
            } catch (SpoolException failed) {
                observer.spoolFailed(failed);
            }
        }
    }

    /** Whether the batches that the job has, up to this one, are those that this spool knows by the same numbers. */
    private boolean isOurs(String input, long arrived) throws RefusedException {
        Lane lane = lane(input);
        if (!lane.isStuck() && arrived > spool.holding(input).offered()) {
            lane.stick();
            observer.stuck(
                    input,
                    "The job has batch " + arrived
                            + ", which this spool never sent, so the spool was restored or copied. "
                            + SpoolException.START_ANEW);
        }
        return !lane.isStuck();
    }

    private Lane lane(String input) throws RefusedException {
        Lane lane = lanes.get(input);
        if (lane == null) {
            throw new RefusedException(
                    Reason.MALFORMED,
                    "the job speaks of an input " + input + " that this agent lacks. Check the versions of both");
        }
        return lane;
    }
}
