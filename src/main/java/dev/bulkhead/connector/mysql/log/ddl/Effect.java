package dev.bulkhead.connector.mysql.log.ddl;

import dev.bulkhead.model.TablePath;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a statement in the binary log means for its transaction, or for tables. */
public sealed interface Effect {

    enum Bound implements Effect {
        BEGIN,
        COMMIT,
        ROLLBACK
    }

    record Savepoint(String name) implements Effect {}

    record RollbackTo(String name) implements Effect {}

    /** A prepared transaction is committed or rolled back. */
    record XaDecision(String xid, boolean commits) implements Effect {}

    /** No row changes, though these tables' keys may. */
    record Harmless(Set<TablePath> tables) implements Effect {}

    record Truncation(TablePath table) implements Effect {}

    /** The table's columns or keys may have changed, as its {@link Clauses} tell. */
    record Alteration(TablePath table) implements Effect {}

    /** Anything may have happened to these tables. */
    record Redefinition(Set<TablePath> tables, String what, List<Move> moves) implements Effect {
        Redefinition(Set<TablePath> tables, String what) {
            this(tables, what, List.of());
        }
    }

    /** A table gets another name, or is dropped. */
    record Move(TablePath from, Optional<TablePath> to) {}

    record DatabaseDrop(String database) implements Effect {}

    /** It may have changed rows: of these tables, or through triggers, views and functions that have these names. */
    record Write(Set<TablePath> names) implements Effect {}
}
