package dev.bulkhead.engine.cluster;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Group;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The time for which one {@link Deal} holds, as one worker sees it. Each worker makes one try in it. It is over when any worker
 * comes, goes or fails, and the next leader's claim of the journal fences off whoever has not noticed. Any thread may call it.
 */
public final class Term {
    private static final Duration GLANCE = Duration.ofMillis(20);

    /** The leader has opened this run. */
    static final Mail<String> OPENED = Mail.ofText("opened");

    /** See {@link Intent#gathering}. */
    static final Mail<String> GATHERED = Mail.ofText("gathered");

    private final Board board;
    private final Deal deal;
    private final String id;
    private final Mailroom mailroom;
    private final Map<String, Worker> known = new HashMap<>();
    private final Map<Worker, Parting> partings = new ConcurrentHashMap<>();
    private final CompletableFuture<Closing> closing = new CompletableFuture<>();
    private volatile boolean closedHere;

    Term(Board board, Deal deal) {
        this.board = board;
        this.deal = deal;
        this.id = deal.generation() + "." + deal.leader().id();
        this.mailroom = new Mailroom(works());
        Stream.concat(deal.workers().stream(), deal.standbys().stream())
                .forEach(worker -> known.put(worker.id(), worker));
        on(Parting.MAIL, partings::put);
    }

    /** The same for all workers, and never again. */
    public String id() {
        return id;
    }

    public Deal deal() {
        return deal;
    }

    public Group group() {
        return board.group();
    }

    /** For calls to the {@link #group}. */
    public Side side() {
        return board.side();
    }

    public Worker self() {
        return board.self();
    }

    public boolean leads() {
        return deal.leader().equals(self());
    }

    /** If not, this process stands by. */
    public boolean works() {
        return deal.workers().contains(self());
    }

    /** Whether more than one process works. */
    public boolean isShared() {
        return deal.workers().size() > 1;
    }

    public boolean owns(TablePath target) {
        return deal.owner(target).equals(self());
    }

    /** To all, this worker included. All get their messages in one order. */
    public <T> void post(Mail<T> mail, T content) throws Fault.Shared {
        board.post(id, "", mail, content);
    }

    public <T> void post(Worker to, Mail<T> mail, T content) throws Fault.Shared {
        board.post(id, to.id(), mail, content);
    }

    /** For a sender that can do nothing about a failure. The board reports that, and the others notice when this worker leaves. */
    <T> void say(Mail<T> mail, T content) {
        try {
            post(mail, content);
        } catch (Fault.Shared reported) {
            // The term is over.
        }
    }

    /**
     * Gives the reader each of the term's messages of this kind with its sender, the earlier ones too: they are kept for a
     * process that {@link #works} until it asks. A kind has one reader. It runs on the board's thread, and must not wait.
     */
    public <T> void on(Mail<T> mail, BiConsumer<Worker, T> reader) {
        mailroom.subscribe(
                mail.kind(),
                envelope -> reader.accept(
                        known.getOrDefault(envelope.from(), new Worker(envelope.from(), "")),
                        envelope.as(mail).orElseThrow()));
    }

    /** The term's first message of this kind. Fails if the term is over before that comes. */
    public <T> T await(Mail<T> mail) throws Fault.Shared, InterruptedException {
        CompletableFuture<T> first = new CompletableFuture<>();
        on(mail, (sender, content) -> first.complete(content));
        while (!first.isDone()) {
            if (isOver()) {
                throw changed();
            }
            Thread.sleep(GLANCE.toMillis());
        }
        return first.join();
    }

    /** Tells all that the leader has opened the run, so that no later term starts another. */
    public void opened(String run) throws Fault.Shared {
        post(OPENED, run);
    }

    /** Returns when all has been read that the other workers have said so far. */
    public void catchUp() throws InterruptedException {
        board.catchUp();
    }

    public boolean isOver() {
        return closing.isDone();
    }

    /** Ends it for all workers, unless it is over. */
    public void close(Closing reason) {
        if (!isOver()) {
            closedHere = true;
            end(reason);
            say(Closing.MAIL, reason);
        }
    }

    /** This worker then owes the group a new generation, should the job go on. */
    boolean wasClosedHere() {
        return closedHere;
    }

    void end(Closing reason) {
        closing.complete(reason);
    }

    /** Whether the group's generation is still this term's, so that all of its workers count as alive. */
    public boolean isSeated() {
        return board.seat()
                .filter(seat -> seat.generation() == deal.generation())
                .isPresent();
    }

    /** Before a step that would disturb a later term's workers. */
    public void requireSeated() throws Fault.Shared {
        if (isOver() || !isSeated()) {
            throw changed();
        }
    }

    private static Fault.Shared changed() {
        return Fault.Shared.passing("The job's workers have changed.");
    }

    public void part(Parting how) {
        if (partings.putIfAbsent(self(), how) == null) {
            say(Parting.MAIL, how);
        }
    }

    /** Whether it has ended because a worker was told to end. */
    public boolean wasLeft() {
        return isOver() && closing.join().reason() == Closing.Reason.LEFT;
    }

    public boolean hasParted(Worker worker) {
        return partings.containsKey(worker);
    }

    /** How the other workers have parted, or nothing if the group has changed before all had. */
    public Optional<List<Parting>> awaitPartings() throws InterruptedException {
        List<Worker> others =
                deal.workers().stream().filter(worker -> !worker.equals(self())).toList();
        while (!partings.keySet().containsAll(others) && isSeated()) {
            Thread.sleep(GLANCE.toMillis());
        }
        if (!partings.keySet().containsAll(others)) {
            // A worker that leaves the group has said so before.
            board.catchUp();
        }
        List<Parting> all = others.stream()
                .flatMap(other -> Optional.ofNullable(partings.get(other)).stream())
                .toList();
        return Optional.of(all).filter(any -> all.size() == others.size());
    }

    void deliver(Envelope envelope) {
        if (envelope.to().isEmpty() || envelope.to().equals(self().id())) {
            mailroom.deliver(envelope);
        }
    }
}
