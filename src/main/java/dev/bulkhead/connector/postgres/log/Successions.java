package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.connector.postgres.catalog.Relation;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.Succession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Relates two structures of a table by their columns' numbers. */
final class Successions {
    /** Gives the value that an added column has in the rows that were there. */
    interface Filler<E extends Exception> {
        Optional<String> fill(int number) throws E;
    }

    private Successions() {}

    static Succession relate(Structure before, Structure next) {
        if (!Lineage.canRead(before, next)
                || Lineage.read(before).oid() != Lineage.read(next).oid()) {
            return Succession.byName(before, next);
        }
        return between(before, next, number -> Optional.empty());
    }

    /** See {@link ChangeLog#successors}. */
    static Map<TablePath, TablePath> ofTables(Map<TablePath, Structure> gone, List<Relation> present) {
        Map<Long, TablePath> names = present.stream().collect(Collectors.toMap(Relation::oid, Relation::path));
        Map<TablePath, TablePath> renamed = new HashMap<>();
        gone.forEach((path, structure) -> {
            TablePath name = Lineage.canRead(structure)
                    ? names.get(Lineage.read(structure).oid())
                    : null;
            if (name != null && !name.equals(path)) {
                renamed.put(path, name);
            }
        });
        return renamed;
    }

    static <E extends Exception> Succession between(Structure before, Structure next, Filler<E> filler) throws E {
        Map<Integer, String> earlier = selected(before);
        Map<String, String> renamed = new HashMap<>();
        Map<String, Optional<String>> added = new HashMap<>();
        for (Map.Entry<Integer, String> column : selected(next).entrySet()) {
            String was = earlier.get(column.getKey());
            if (was == null) {
                added.put(column.getValue(), filler.fill(column.getKey()));
            } else if (!was.equals(column.getValue())) {
                renamed.put(was, column.getValue());
            }
        }
        return new Succession(next, renamed, added);
    }

    private static Map<Integer, String> selected(Structure structure) {
        Map<Integer, String> names = new HashMap<>();
        Lineage.read(structure).fields().stream()
                .filter(field -> structure.schema().column(field.name()).isPresent())
                .forEach(field -> names.put(field.number(), field.name()));
        return names;
    }
}
