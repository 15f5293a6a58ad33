package dev.bulkhead.engine.verify;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.engine.plan.PlannedTable;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A target and the tables that go into it, with what comparing them has found so far. Any thread may call it. */
final class Subject {

    private final List<PlannedTable> tables;
    private final Findings findings = new Findings();
    private final List<Fixes> fixes = new ArrayList<>();
    private @Nullable Pairing pairing;
    private Optional<TableFailure> failure = Optional.empty();
    private int openRanges = 1;

    Subject(List<PlannedTable> tables) {
        this.tables = tables;
    }

    List<PlannedTable> tables() {
        return tables;
    }

    TablePath path() {
        return tables.get(0).path();
    }

    TablePath target() {
        return tables.get(0).destination().target();
    }

    synchronized void divide(Pairing paired, int ranges) {
        pairing = paired;
        openRanges = ranges;
    }

    /** That of its first table. The others have the same shape. */
    synchronized Pairing pairing() {
        return requireNonNull(pairing, "it has not been compared");
    }

    synchronized void addRange(Findings found, Optional<Fixes> fixed) {
        findings.addAll(found);
        fixed.filter(plan -> !plan.isEmpty()).ifPresent(fixes::add);
        openRanges--;
    }

    synchronized void fail(TableFailure reason) {
        failure = failure.or(() -> Optional.of(reason));
    }

    synchronized boolean hasFailed() {
        return failure.isPresent();
    }

    synchronized boolean isOver() {
        return openRanges == 0 || hasFailed();
    }

    /** None unless the whole table was compared. */
    synchronized List<Fixes> fixes() {
        return hasFailed() ? List.of() : List.copyOf(fixes);
    }

    synchronized TableVerdict verdict() {
        return new TableVerdict(tables.stream().map(PlannedTable::path).toList(), findings, Optional.empty(), failure);
    }
}
