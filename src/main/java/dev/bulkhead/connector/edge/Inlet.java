package dev.bulkhead.connector.edge;

import dev.bulkhead.connector.edge.ingress.AgentLink;
import dev.bulkhead.edge.Frame;
import dev.bulkhead.edge.InputKind;
import dev.bulkhead.edge.PackedBatch;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.LogHandler.Appetite;
import dev.bulkhead.plugin.Warnings;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One input, whichever agents send it: the batches that wait for its table. The lock of {@link Inlets} guards it. */
final class Inlet {

    /** What the job has made of it. */
    enum Standing {
        NEW,
        /** The job is deciding. */
        LISTED,
        FOLLOWED,
        PASSED_OVER
    }

    /** Of the records in one commit, before compression. */
    private static final long MOST_COMMITTED_BYTES = 32L << 20;

    /** How long a halted table may keep scarce memory for a probe that does not come, as when it has been paused. */
    private static final Duration PROBING = Duration.ofSeconds(3);

    private static final String NO_TABLE =
            "The job has no table for this input: source.tables, source.exclude or a transform"
                    + " leaves it out, or its target's name is taken. Its records stay in the spool.";
    private static final String HALTED =
            "Its table is quarantined or paused: see bulkhead status on the job. Its records wait in the spool.";

    final TablePath table;
    final InputKind kind;
    Standing standing = Standing.NEW;

    private final Budget budget;
    private final Warnings warnings;
    private final Senders senders = new Senders();
    private final Map<Sender, Flow> flows = new LinkedHashMap<>();
    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private long bytes;
    private boolean halted;

    /** How many of the waiting batches a decoder has. */
    private int gathered;

    /** Whether its table has a call that no decoder has answered yet. */
    private boolean called;

    /** Whether the last decoder has found no batch. If that was a probe, the next batch decides whether its table heals. */
    private boolean wanted;

    /** When batches began to wait. */
    private long filledNanos;

    Inlet(TablePath table, InputKind kind, Budget budget, Warnings warnings) {
        this.table = table;
        this.kind = kind;
        this.budget = budget;
        this.warnings = warnings;
    }

    void recall(Receipt receipt) {
        senders.recall(receipt);
    }

    /** Nothing if too many spools send it. */
    Optional<Flow> connect(AgentLink link, Frame.Open input) {
        Optional<Flow> flow = senders.admit(new Spool(link.agent(), link.spool()), flows::containsKey)
                .map(sender -> new Flow(sender, link, input, message -> warnings.warn(table, message)));
        flow.ifPresent(opened -> {
            flows.put(opened.sender, opened);
            steer(opened);
        });
        return flow;
    }

    void disconnect(Flow flow) {
        flows.remove(flow.sender, flow);
    }

    void receive(Flow flow, Mark mark, PackedBatch records) {
        if (flow.expects(mark)) {
            // An agent with nothing in memory is let in beyond the share, or nearer ones could keep it out for good.
            boolean fits = bytes < 2 * budget.share() || (flow.sender.waiting == 0 && budget.isAmple());
            if (fits && !budget.isSpent()) {
                Waiting batch = new Waiting(flow.sender, mark, records);
                filledNanos = waiting.isEmpty() ? System.nanoTime() : filledNanos;
                waiting.add(batch);
                count(batch, 1);
                flow.sender.received = mark;
                flow.took(batch);
            } else {
                flow.again();
            }
        }
        steer(flow);
    }

    private void count(Waiting batch, int sign) {
        budget.change(bytes, bytes + sign * batch.weight());
        bytes += sign * batch.weight();
        batch.sender().waiting += sign;
    }

    /** Tells the agents what follows from its table's state. Returns whether that table is to be called. */
    boolean tend(Appetite appetite) {
        halted = appetite == Appetite.HALTED || appetite == Appetite.HALTED_EMPTY;
        wanted &= waiting.isEmpty() || System.nanoTime() - filledNanos < PROBING.toNanos();
        if (standing == Standing.PASSED_OVER || (halted && !wanted && budget.isTight())) {
            shed();
        }
        flows.values().forEach(this::steer);
        boolean due = appetite == Appetite.HALTED_EMPTY ? !waiting.isEmpty() : appetite == Appetite.READY && isDue();
        called |= due;
        return due;
    }

    boolean isDue() {
        return !called && waiting.size() > gathered;
    }

    /** A halted table keeps a few batches, for its probes. */
    private void steer(Flow flow) {
        if (standing == Standing.PASSED_OVER) {
            flow.hold(NO_TABLE);
        } else if (halted && standing == Standing.FOLLOWED && (bytes > 0 || !(wanted || budget.isAmple()))) {
            flow.hold(HALTED);
        } else if (standing == Standing.FOLLOWED) {
            flow.start();
            if (bytes < budget.share() && !budget.isSpent()) {
                flow.grant(budget.share() / flows.size());
            }
        }
    }

    /** Drops the batches in memory, which their agents still have. */
    private void shed() {
        for (Waiting batch : waiting) {
            count(batch, -1);
            rewind(batch.sender());
        }
        waiting.clear();
        gathered = 0;
    }

    private void rewind(Sender sender) {
        sender.received = sender.committed;
        Optional.ofNullable(flows.get(sender)).ifPresent(Flow::rewind);
    }

    /** The oldest batches, for one commit. They stay until that has succeeded. */
    List<Waiting> gather() {
        List<Waiting> lot = new ArrayList<>();
        long inflated = 0;
        for (Waiting batch : waiting) {
            if (inflated >= MOST_COMMITTED_BYTES) {
                break;
            }
            lot.add(batch);
            inflated += batch.records().inflatedBytes();
        }
        gathered = lot.size();
        wanted = lot.isEmpty();
        called = false;
        return lot;
    }

    /** Its last call may have been lost, so it gets another for whatever waits. */
    void callAgain() {
        gathered = 0;
        called = false;
    }

    /** A decoder has gathered batches, but has had no call to answer with them. */
    void leftUntried() {
        wanted = true;
        filledNanos = System.nanoTime();
        callAgain();
    }

    void committed(List<Receipt> receipts) {
        receipts.forEach(receipt -> senders.find(receipt.spool()).ifPresent(sender -> {
            if (sender.received.sequence() < receipt.mark().sequence()) {
                // It was shed while its rows were being written.
                Optional.ofNullable(flows.get(sender)).ifPresent(Flow::rewind);
            }
            sender.commit(receipt);
        }));
        for (Iterator<Waiting> batches = waiting.iterator(); batches.hasNext(); ) {
            Waiting batch = batches.next();
            if (batch.mark().sequence() <= batch.sender().committed.sequence()) {
                batches.remove();
                count(batch, -1);
            }
        }
        callAgain();
    }

    /** Goes on from these receipts alone, since a sink that stages its rows may have taken commits back. */
    void restart(List<Receipt> receipts) {
        for (Sender sender : senders.all()) {
            sender.committed = Mark.START;
        }
        receipts.forEach(senders::recall);
        shed();
        for (Sender sender : senders.all()) {
            sender.published = Math.min(sender.published, sender.committed.sequence());
            if (!sender.received.equals(sender.committed)) {
                rewind(sender);
            }
        }
    }

    /** Whether a connected agent waits for the acknowledgement of something that has committed. */
    boolean owesAcknowledgement() {
        return flows.keySet().stream().anyMatch(Sender::isUnpublished);
    }

    /** Returns whether that is news. */
    boolean published(Receipt receipt) {
        Optional<Sender> moved = senders.find(receipt.spool())
                .filter(sender -> sender.isUnpublished() && receipt.mark().sequence() > sender.published);
        moved.ifPresent(sender -> {
            sender.published = Math.min(receipt.mark().sequence(), sender.committed.sequence());
            Optional.ofNullable(flows.get(sender)).ifPresent(Flow::acknowledge);
        });
        return moved.isPresent();
    }
}
