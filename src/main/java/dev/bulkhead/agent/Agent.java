package dev.bulkhead.agent;

import dev.bulkhead.agent.send.Sender;
import dev.bulkhead.agent.spool.Spool;
import dev.bulkhead.agent.spool.SpoolException;
import dev.bulkhead.edge.InputKind;
import dev.bulkhead.edge.Protocol;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.HostName;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A thread for each input, one that sends, and the caller's, which looks after the spool and the status. */
public final class Agent {
    /** Each takes a few megabytes at worst, so this bounds the heap however many inputs there are. */
    private static final int OPEN_BATCHES = 3;

    private static final Duration TICK = Duration.ofMillis(500);

    /** A thread that reads standard input cannot be woken, and is left behind after this. */
    private static final Duration WIND_UP = Duration.ofSeconds(2);

    private interface Task {
        void run() throws InterruptedException;
    }

    private final AgentSpec spec;
    private final AgentLog log;
    private final Consumer<AgentReport> watcher;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final List<Thread> threads = new ArrayList<>();
    private @Nullable AgentReport published;

    /** {@code watcher} is given the status whenever it has changed, at most twice a second. */
    public Agent(AgentSpec spec, AgentLog log, Consumer<AgentReport> watcher) {
        this.spec = spec;
        this.log = log;
        this.watcher = watcher;
    }

    /** Runs until it is stopped, or until all inputs have ended and are delivered. Returns the last status. */
    public AgentReport run() throws IOException, InterruptedException {
        Map<String, InputKind> kinds =
                spec.inputs().stream().collect(Collectors.toMap(AgentSpec.Entry::name, AgentSpec.Entry::kind));
        try (Spool spool = Spool.open(spec.spool(), () -> spec.name().orElseGet(Agent::hostName), kinds)) {
            if (!spec.name().orElse(spool.agent()).equals(spool.agent())) {
                throw new IOException(
                        "The spool " + spec.spool().folder() + " belongs to the agent " + spool.agent()
                                + ", and the job would not know its batches under another name. Keep that name, or set another spool.dir");
            }
            log.note("Agent " + spool.agent() + " sends to " + spec.job() + ", with its spool in "
                    + spec.spool().folder() + ".");
            Monitor monitor = new Monitor(spool, spec.job().toString(), log, this::fail);
            work(spool, monitor);
            publish(monitor.status());
            Throwable failed = failure.get();
            if (failed instanceof Error error) {
                throw error;
            } else if (failed != null) {
                throw failed instanceof IOException known
                        ? known
                        : new IOException("The agent has failed: " + failed, failed);
            }
            return monitor.status();
        }
    }

    /** Any thread may call it, at any time. What is in the spool stays there for the next start. */
    public void stop() {
        stopped.countDown();
    }

    private void work(Spool spool, Monitor monitor) throws InterruptedException {
        Sender sender = new Sender(spec.job(), spool, monitor);
        Semaphore memory = new Semaphore(OPEN_BATCHES, true);
        AtomicInteger unfinished = new AtomicInteger(spec.inputs().size());
        try {
            start("agent-sender", sender::run);
            for (AgentSpec.Entry entry : spec.inputs()) {
                start("agent-input-" + entry.name(), () -> {
                    new Reading(entry.input(), new SpoolIntake(entry.name(), spool, memory, monitor)).run();
                    unfinished.decrementAndGet();
                });
            }
            do {
                tidy(spool, monitor);
                publish(monitor.status());
            } while ((unfinished.get() > 0 || spool.bytes() > 0)
                    && !stopped.await(TICK.toMillis(), TimeUnit.MILLISECONDS));
        } finally {
            sender.stop();
            threads.forEach(Thread::interrupt);
            spec.inputs().forEach(entry -> entry.input().stop());
            long end = System.nanoTime() + WIND_UP.toNanos();
            for (Thread thread : threads) {
                TimeUnit.NANOSECONDS.timedJoin(thread, end - System.nanoTime());
            }
        }
    }

    private static void tidy(Spool spool, Monitor monitor) {
        try {
            spool.tidy();
        } catch (SpoolException failed) {
            monitor.spoolFailed(failed);
        }
        monitor.checkRoom();
    }

    private void publish(AgentReport status) {
        if (!status.equals(published)) {
            try {
                StatusFile.write(spec.spool().folder(), status);
                published = status;
            } catch (IOException e) {
                log.warn("The status cannot be written, so --status shows an old one: " + e.getMessage());
            }
            watcher.accept(status);
        }
    }

    private void start(String name, Task task) {
        Thread thread = Daemon.thread(name, () -> {
            try {
                task.run();
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
            }
        });
        thread.setUncaughtExceptionHandler((any, thrown) -> fail(thrown));
        threads.add(thread);
        thread.start();
    }

    private void fail(Throwable thrown) {
        failure.compareAndSet(null, thrown);
        stop();
    }

    /** A host that cannot name itself gets a name at random, which its spool keeps. */
    private static String hostName() {
        String name = HostName.lookUp();
        return Protocol.isAgentName(name) && !name.equals(HostName.UNKNOWN)
                ? name
                : "agent-" + UUID.randomUUID().toString().substring(0, 8);
    }
}
