package dev.bulkhead.connector.mysql.log;

import dev.bulkhead.connector.mysql.log.ddl.Effect;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.model.TablePath;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Where the tables are that this process has seen renamed in the binary log. Any thread may call it. */
final class Renames {
    private static final int MOST = 10_000;

    private final ServerFacts facts;
    /** Present names by former ones, the oldest first. */
    private final Map<TablePath, TablePath> moved = new LinkedHashMap<>();

    Renames(ServerFacts facts) {
        this.facts = facts;
    }

    synchronized void note(Effect.Move move) {
        TablePath from = facts.fold(move.from());
        if (move.to().isEmpty()) {
            moved.remove(from);
            moved.values().removeIf(from::equals);
            return;
        }
        TablePath to = facts.fold(move.to().get());
        moved.replaceAll((former, present) -> present.equals(from) ? to : present);
        moved.remove(from);
        moved.put(from, to);
        moved.remove(to);
        if (moved.size() > MOST) {
            moved.remove(moved.keySet().iterator().next());
        }
    }

    /** A table that a tool has put aside is about to be replaced, not renamed. */
    synchronized Optional<TablePath> presentName(TablePath former) {
        TablePath folded = facts.fold(former);
        return Optional.ofNullable(moved.get(folded))
                .filter(present -> WorkTables.owners(present).noneMatch(folded::equals));
    }
}
