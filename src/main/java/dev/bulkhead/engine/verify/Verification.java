package dev.bulkhead.engine.verify;

import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.engine.event.RedactingListener;
import dev.bulkhead.engine.fault.Discretion;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.plan.Plan;
import dev.bulkhead.engine.plan.PlannedTable;
import dev.bulkhead.engine.resume.Unfinished;
import dev.bulkhead.job.Addresses;
import dev.bulkhead.job.EndSpec;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.End;
import dev.bulkhead.plugin.Inbox;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Warnings;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Compares a job's targets with its source, once. If asked to, it then repairs them and compares those again. */
public final class Verification {

    /** How many tables have been compared, of how many, and how many targets repaired. */
    public record Progress(int compared, int total, int repaired) {}

    /** Besides the workers': the sink's own, and that of the source which reads the targets. */
    private static final int OTHER_SINK_CONNECTIONS = 2;

    private final Job job;
    private final Coverage coverage;
    private final Warnings warnings;
    private final Clock clock;

    private final CompletableFuture<Fault.Shared> stop = new CompletableFuture<>();
    private volatile Results results = new Results();
    private Optional<Sightings> sightings = Optional.empty();
    private Unfinished unfinished = Unfinished.NONE;
    private Set<TablePath> unrepeatable = Set.of();

    /** @param only the tables to compare; empty for all of the job's */
    public Verification(Job job, List<TablePattern> only, JobListener listener, Clock clock) {
        this.job = job;
        this.coverage = new Coverage(only);
        this.warnings = new RedactingListener(listener, job);
        Addresses.warnThrough(job, warnings);
        this.clock = clock;
    }

    /** Changes nothing at either end. */
    public Verdict compare() throws UnknownTablesException {
        return judge(() -> run(false, all -> true), results::verdicts);
    }

    /** The same, but what the job has yet to bring is no difference. */
    public Verdict compareBeside(LiveJob running) throws UnknownTablesException {
        Chase chase = new Chase(running, stop);
        return judge(() -> chase.run(this::round), chase::verdicts);
    }

    /** The caller holds the job's state folder. */
    public Verdict repair() throws UnknownTablesException {
        return judge(() -> run(true, all -> true), results::verdicts);
    }

    /** Any thread may call it. */
    public void cancel() {
        stop.complete(Fault.Shared.lasting("Stopped before the end."));
    }

    /** Any thread may call it. */
    public Progress progress() {
        return results.progress();
    }

    private interface Work {
        void run() throws InterruptedException;
    }

    private Verdict judge(Work work, Supplier<List<TableVerdict>> found) {
        Instant began = clock.instant();
        String error = null;
        try {
            work.run();
        } catch (Fault.Shared shared) {
            error = shared.getMessage();
        } catch (Refusal noScratch) {
            error = "Nothing was compared, since " + noScratch.getMessage() + ". " + noScratch.hint() + ".";
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            error = "Interrupted.";
        }
        List<TableVerdict> tables =
                found.get().stream().map(table -> table.censored(this::censor)).toList();
        return new Verdict(job.name(), tables, error, Duration.between(began, clock.instant()));
    }

    private void run(boolean repairs, Predicate<TablePath> chosen) throws InterruptedException {
        if (job.source().end().connector().listens()) {
            throw Refusal.ofTable(
                    "the source keeps nothing of what it has passed on, so there are no rows to compare",
                    "Use bulkhead status to see what has yet to arrive");
        } else if (job.source().end().connector().isOnlyLog()) {
            throw Refusal.ofTable(
                    "the source has changes, and no rows to compare",
                    "Verify the target against the database that they come from, with a job file that names those two");
        }
        try (Plan plan = plan(repairs, chosen);
                Crew crew = new Crew(workers(plan), plan.judge(), job.secrets())) {
            results.expect(plan);
            var unused = stop.thenAccept(crew::halt);
            if (repairs) {
                compareAndRepair(plan, crew);
            } else {
                survey(plan, crew, plan.tables(), Optional.empty(), results.compared());
            }
        }
    }

    private List<TableVerdict> round(Predicate<TablePath> chosen, Sightings seen) throws InterruptedException {
        results = new Results();
        sightings = Optional.of(seen);
        run(false, chosen);
        return results.verdicts();
    }

    private String censor(String value) {
        return job.deadLetters().includeData() ? job.secrets().redact(value) : Discretion.WITHHELD;
    }

    private Plan plan(boolean repairs, Predicate<TablePath> chosen) {
        Gate gate = new Gate();
        gate.open(warnings);
        return Plan.of(job, gate, clock, (draft, source, sink) -> {
            gate.shut();
            Draft wanted = coverage.limit(draft, source.defaultSchema(), chosen);
            if (repairs) {
                unfinished = Unfinished.among(draft, job, sink);
                unrepeatable = Unrepeatable.among(wanted, job, sink);
            }
            return wanted;
        });
    }

    private int workers(Plan plan) {
        End.Server sink = plan.sink().server();
        int sharers = plan.source().server().instance().equals(sink.instance()) ? 2 : 1;
        int free = (sink.freeConnections() - OTHER_SINK_CONNECTIONS - (sharers - 1)) / sharers;
        int allowed = job.sink().end().maxConnections().orElse(Integer.MAX_VALUE) - OTHER_SINK_CONNECTIONS;
        return Math.max(1, Math.min(plan.workers(), Math.min(free, allowed)));
    }

    private void survey(Plan plan, Crew crew, List<PlannedTable> tables, Optional<Scratch> shelf, Queue<Subject> found)
            throws InterruptedException {
        if (!tables.isEmpty()) {
            try (Targets targets = new Targets(
                    job, coverage, tables, workers(plan), plan.source().inbox())) {
                new Survey(plan.sink(), targets, crew, job.source().chunkBytes(), shelf, sightings, found).run(tables);
            }
        }
    }

    /** No target is read meanwhile, since lifting a foreign key would wait for the reader. */
    private void compareAndRepair(Plan plan, Crew crew) throws InterruptedException {
        try (Scratch shelf = new Scratch()) {
            survey(plan, crew, plan.tables(), Optional.of(shelf), results.compared());
            results.compared().forEach(subject -> spareIfUnfinished(subject, plan));
            List<Repair> repairs = results.compared().stream()
                    .filter(subject -> !subject.fixes().isEmpty())
                    .map(subject -> new Repair(subject, Side.sink(job)))
                    .toList();
            if (!repairs.isEmpty()) {
                apply(repairs, crew);
            }
        }
        Set<TablePath> changed =
                results.repaired().stream().map(Subject::target).collect(Collectors.toSet());
        List<PlannedTable> again = plan.tables().stream()
                .filter(table -> changed.contains(table.destination().target()))
                .toList();
        survey(plan, crew, again, Optional.empty(), results.rechecked());
    }

    /** The run that goes on with such a table would add the repaired rows once more. */
    private void spareIfUnfinished(Subject subject, Plan plan) {
        List<TablePath> tables =
                subject.tables().stream().map(PlannedTable::path).toList();
        Optional<Refusal> reason = Optional.empty();
        if (!subject.fixes().isEmpty()
                && plan.source().inbox().filter(Inbox::isEmptied).isPresent()) {
            reason = Optional.of(Refusal.ofTable(
                    "it was not repaired, because the job has yet to read the files that are there", "Run the job"));
        } else if (!subject.fixes().isEmpty()
                && job.streaming().isPresent()
                && plan.source().inbox().isPresent()) {
            reason = Optional.of(Refusal.ofTable(
                    "it was not repaired, because its target may have newer rows from files that have gone",
                    "Run the job, and bulkhead resync the table if it still differs"));
        } else if (!subject.fixes().isEmpty() && tables.stream().anyMatch(unfinished.copies()::contains)) {
            reason = Optional.of(Refusal.ofTable(
                    "it was not repaired, because its copy is unfinished",
                    "Finish it with bulkhead run or retry, or give it up with bulkhead drop"));
        } else if (!subject.fixes().isEmpty() && tables.stream().anyMatch(unrepeatable::contains)) {
            reason = Optional.of(
                    Refusal.ofTable(
                            "it was not repaired, because it has no key: the streaming job would apply its pending changes a second time",
                            "Run the job, and bulkhead resync the table if it still differs. After bulkhead drop it can be repaired"));
        } else if (subject.fixes().stream().anyMatch(fixes -> fixes.has(Fixes.Sort.INSERT))
                && tables.stream().anyMatch(unfinished.appended()::contains)) {
            reason = Optional.of(Refusal.ofTable(
                    "it was not repaired, because it is incremental and has no key: the next run could append the missing rows once more",
                    "Run the job for its newer rows. If older ones are missing, empty the target first"));
        }
        reason.ifPresent(why -> subject.fail(plan.judge().blame(subject.path(), Phase.SINK_INIT, why)));
    }

    private void apply(List<Repair> repairs, Crew crew) throws InterruptedException {
        EndSpec end = job.sink().end();
        Side side = Side.sink(job);
        try (Sink sink = side.call(() -> end.connector().sink(end.address(), end.options(), warnings))) {
            side.run(
                    () -> sink.inspect(repairs.stream().map(Repair::destination).toList()));
            try {
                for (Repair repair : repairs) {
                    Subject subject = repair.subject();
                    crew.submit(
                            subject.path(),
                            hands -> {
                                repair.run(sink, hands);
                                results.repaired().add(subject);
                            },
                            failure -> subject.fail(failure.withPartial(repair.mayBePartial())));
                }
                crew.await();
            } finally {
                side.run(sink::finish);
            }
        }
    }
}
