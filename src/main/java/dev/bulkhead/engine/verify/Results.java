package dev.bulkhead.engine.verify;

import dev.bulkhead.engine.plan.Plan;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** What a verification knows so far. Any thread may call it. */
final class Results {

    private final List<TableFailure> ruledOut = new CopyOnWriteArrayList<>();
    private final Queue<Subject> compared = new ConcurrentLinkedQueue<>();
    private final Set<Subject> repaired = ConcurrentHashMap.newKeySet();
    private final Queue<Subject> rechecked = new ConcurrentLinkedQueue<>();
    private volatile int tables;

    void expect(Plan plan) {
        ruledOut.addAll(plan.ruledOut());
        tables = plan.size();
    }

    Queue<Subject> compared() {
        return compared;
    }

    Set<Subject> repaired() {
        return repaired;
    }

    Queue<Subject> rechecked() {
        return rechecked;
    }

    Verification.Progress progress() {
        int over = compared.stream()
                .filter(Subject::isOver)
                .mapToInt(subject -> subject.tables().size())
                .sum();
        return new Verification.Progress(ruledOut.size() + over, tables, repaired.size());
    }

    List<TableVerdict> verdicts() {
        Map<TablePath, Subject> again = new HashMap<>();
        rechecked.forEach(subject -> again.put(subject.path(), subject));
        return Stream.concat(
                        ruledOut.stream().map(TableVerdict::failed),
                        compared.stream()
                                .filter(Subject::isOver)
                                .map(subject -> repaired.contains(subject)
                                        ? afterRepair(subject.verdict(), Optional.ofNullable(again.get(subject.path())))
                                        : subject.verdict()))
                .sorted(Comparator.comparing(verdict -> verdict.tables().get(0)))
                .toList();
    }

    /** Until all of it has been compared again, the differences are not known to be gone. */
    private static TableVerdict afterRepair(TableVerdict before, Optional<Subject> again) {
        Optional<TableVerdict> after = again.filter(Subject::isOver).map(Subject::verdict);
        return new TableVerdict(
                before.tables(),
                after.filter(verdict -> verdict.tables().equals(before.tables()))
                        .orElse(before)
                        .found(),
                Optional.of(before.found()),
                after.flatMap(TableVerdict::failure).map(failure -> failure.withPartial(true)));
    }
}
