package dev.bulkhead.engine.stream.shared;

import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.relay.Release;
import dev.bulkhead.engine.relay.Tidings;
import dev.bulkhead.engine.stream.feed.Refusals;
import dev.bulkhead.engine.stream.feed.Survey;
import dev.bulkhead.model.Digest;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Source;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells all workers what the leader finds at the source. One thread at a time uses it. */
final class Herald {
    private final Term term;
    private final Refusals refusals;
    private final Map<TablePath, Long> unreleased = new ConcurrentHashMap<>();
    private final Set<TablePath> ever = new HashSet<>();
    private Survey last = Survey.NONE;
    private long number;

    Herald(Term term, Judge judge) {
        this.term = term;
        this.refusals = new Refusals(judge);
        term.on(Release.MAIL, (worker, release) -> unreleased.remove(release.table(), release.tidings()));
    }

    /** The whole job's. */
    Survey last() {
        return last;
    }

    /** Whether any table has left the job in this term. */
    boolean hasLost() {
        return ever.size() > last.draft().tables().size();
    }

    /** Whether the table has left, and its worker may still write for it. */
    boolean isLeaving(TablePath table) {
        return unreleased.containsKey(table);
    }

    Set<TablePath> leaving() {
        return Set.copyOf(unreleased.keySet());
    }

    /** Posts how the survey differs from the one before. The first is posted even if the source is empty. */
    void announce(Survey next, List<String> answered) throws Fault.Shared {
        Map<TablePath, ChangeLog.Coverage> judged = new HashMap<>();
        Map<TablePath, ChangeLog.Coverage> changed = new HashMap<>();
        next.coverage().forEach((table, coverage) -> {
            ChangeLog.Coverage now = judged(table, coverage);
            judged.put(table, now);
            if (!isSame(last.coverage().get(table), now)) {
                changed.put(table, now);
            }
        });
        String targets = number > 0 && next.listed().equals(last.listed()) ? "" : targets(next.draft());
        Tidings tidings = new Tidings(number + 1, beyond(next, last), beyond(last, next), targets, changed, answered);
        if (!tidings.isEmpty()) {
            number++;
            Set<TablePath> present = next.paths();
            last.paths().stream().filter(table -> !present.contains(table)).forEach(table -> {
                unreleased.put(table, number);
                refusals.forget(table);
            });
            unreleased.keySet().removeIf(present::contains);
            ever.addAll(present);
            last = new Survey(next.listed(), next.draft(), judged);
            term.post(Tidings.MAIL, tidings);
        }
    }

    /** Changes go by the leader's draft, so a worker whose own differs would wait for some that never come. */
    static String targets(Draft draft) {
        return Digest.of(draft.tables().stream()
                .map(table -> table.path() + "\0" + table.destination().target())
                .collect(Collectors.joining("\0")));
    }

    private ChangeLog.Coverage judged(TablePath table, ChangeLog.Coverage coverage) throws Fault.Shared {
        if (coverage instanceof ChangeLog.Coverage.Refused refused) {
            return new ChangeLog.Coverage.Refused(refusals.judge(table, refused.reason()));
        }
        refusals.forget(table);
        return coverage;
    }

    private static boolean isSame(ChangeLog.@Nullable Coverage before, ChangeLog.Coverage now) {
        if (before instanceof ChangeLog.Coverage.Refused earlier && now instanceof ChangeLog.Coverage.Refused later) {
            return earlier.reason().getClass().equals(later.reason().getClass())
                    && Objects.equals(
                            earlier.reason().getMessage(), later.reason().getMessage());
        }
        return now.equals(before);
    }

    private static List<Source.Listed> beyond(Survey one, Survey other) {
        return one.listed().stream()
                .filter(table -> !other.listed().contains(table))
                .toList();
    }
}
