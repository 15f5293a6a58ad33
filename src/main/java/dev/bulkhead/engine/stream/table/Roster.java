package dev.bulkhead.engine.stream.table;

import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableStatus;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A streaming job's tables. Any thread may read it. */
public final class Roster {
    private final Map<TablePath, TableStream> known = new ConcurrentHashMap<>();
    private volatile Map<TablePath, TableStream> present = Map.of();
    private volatile List<TableFailure> ruledOut = List.of();

    /** The job has these tables now, and those that cannot even be tried. */
    public void seat(Map<TablePath, TableStream> tables, List<TableFailure> failures) {
        known.putAll(tables);
        // In this order their statuses take one pass to sort.
        present = new LinkedHashMap<>(new TreeMap<>(tables));
        ruledOut = failures;
    }

    public Optional<TableStream> find(TablePath table) {
        return Optional.ofNullable(present.get(table));
    }

    public Collection<TableStream> present() {
        return present.values();
    }

    /** A table that the job has or had. */
    public Optional<TableStream> recall(TablePath table) {
        return Optional.ofNullable(known.get(table));
    }

    public List<TableStream> all() {
        return List.copyOf(known.values());
    }

    public List<TableFailure> ruledOut() {
        return ruledOut;
    }

    /** Whether it has tables, and all of them have failed. */
    public boolean isDown() {
        return !(present.isEmpty() && ruledOut.isEmpty()) && present().stream().allMatch(TableStream::isDown);
    }

    /** In the order of their names. */
    public List<TableStatus> statuses(Duration readersLag) {
        return Stream.concat(
                        ruledOut.stream().map(TableStatus::failed),
                        present().stream().map(table -> table.status(readersLag)))
                .sorted(Comparator.comparing(TableStatus::table))
                .toList();
    }
}
