package dev.bulkhead.engine.stream.shared;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.relay.Release;
import dev.bulkhead.engine.relay.Tidings;
import dev.bulkhead.engine.stream.feed.Survey;
import dev.bulkhead.engine.stream.feed.Surveys;
import dev.bulkhead.engine.stream.table.Roster;
import dev.bulkhead.engine.stream.table.TableStream;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.End;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Warnings;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Makes one worker's surveys from the leader's {@link Tidings}, and says when it has done with a table that has left. */
final class Gazette implements Surveys {
    private static final Duration GLANCE = Duration.ofMillis(10);

    private final Job job;
    private final Term term;
    private final End.Server source;
    private final Sink sink;
    private final Judge judge;
    private final Queue<Tidings> unread = new ConcurrentLinkedQueue<>();
    private final Set<String> requests = ConcurrentHashMap.newKeySet();
    private final Set<Source.Listed> listed = new HashSet<>();
    private final Map<TablePath, ChangeLog.Coverage> coverage = new HashMap<>();

    /** Whether it is this worker's, for each table that has had a target in the term. */
    private final Map<TablePath, Boolean> owned = new HashMap<>();

    private final Map<TablePath, Long> leaving = new ConcurrentHashMap<>();
    private List<Draft.Entry> all = List.of();
    private volatile Runnable prompt = () -> {};
    private volatile BooleanSupplier halted = () -> false;

    Gazette(Job job, Term term, End.Server source, Sink sink, Judge judge) {
        this.job = job;
        this.term = term;
        this.source = source;
        this.sink = sink;
        this.judge = judge;
        term.on(Tidings.MAIL, (leader, tidings) -> {
            unread.add(tidings);
            tidings.answered().forEach(requests::remove);
        });
    }

    /** The try has begun. Only the leader has regular looks to prompt. */
    void serve(Workplace place, Optional<Capture> capture) {
        halted = place::isHalted;
        capture.ifPresent(own -> prompt = own::prompt);
    }

    @Override
    public Survey next(Survey last, Runnable beforeLoss) throws Fault.Shared {
        Tidings tidings = unread.poll();
        if (tidings == null) {
            return last;
        }
        tidings.unlisted().forEach(listed::remove);
        listed.addAll(tidings.listed());
        coverage.putAll(tidings.covered());
        Draft draft = tidings.targets().isEmpty() ? last.draft() : ownDraft(tidings.targets());
        Survey next = new Survey(
                Set.of(),
                draft,
                draft.tables().stream()
                        .collect(Collectors.toMap(
                                Draft.Entry::path, table -> requireNonNull(coverage.get(table.path())))));
        Set<TablePath> present = next.paths();
        List<TablePath> lost =
                last.paths().stream().filter(table -> !present.contains(table)).toList();
        leaving.keySet().removeIf(present::contains);
        if (!lost.isEmpty()) {
            beforeLoss.run();
            lost.forEach(table -> leaving.put(table, tidings.number()));
        }
        return next;
    }

    /** A table that is ruled out is the leader's to report, unless another worker has had it. */
    private Draft ownDraft(String leadersTargets) throws Fault.Shared {
        Draft whole = Draft.of(job, source, List.copyOf(listed), sink, judge, Warnings.UNHEARD);
        if (!Herald.targets(whole).equals(leadersTargets)) {
            throw Crew.disagreement("other tables or targets");
        }
        all = whole.tables();
        sink.share(all.stream().map(Draft.Entry::destination).toList());
        whole.tables()
                .forEach(table -> owned.computeIfAbsent(
                        table.path(), first -> term.owns(table.destination().target())));
        return new Draft(
                whole.tables().stream()
                        .filter(table -> owned.getOrDefault(table.path(), false))
                        .toList(),
                whole.ruledOut().stream()
                        .filter(failure -> owned.getOrDefault(failure.table(), term.leads()))
                        .toList());
    }

    @Override
    public List<Draft.Entry> ofJob(Survey last) {
        return all;
    }

    @Override
    public boolean hasNews() {
        return !unread.isEmpty();
    }

    @Override
    public void prompt() {
        prompt.run();
    }

    @Override
    public void refresh() throws Fault.Shared {
        String request = java.util.UUID.randomUUID().toString();
        requests.add(request);
        term.post(term.deal().leader(), Tidings.REQUEST, request);
        while (requests.contains(request) && !halted.getAsBoolean()) {
            LockSupport.parkNanos(GLANCE.toNanos());
        }
    }

    /** Only then may another worker take a table's target over, under the table's new name. */
    void release(Roster roster) throws Fault.Shared {
        leaving.forEach((table, tidings) -> {
            if (roster.find(table).isEmpty()
                    && roster.recall(table).filter(TableStream::isBusy).isEmpty()) {
                Side.sink(job).run(sink.instants()::flush);
                term.post(term.deal().leader(), Release.MAIL, new Release(table, tidings));
                leaving.remove(table, tidings);
            }
        });
    }
}
