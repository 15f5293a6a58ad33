package dev.bulkhead.connector.mysql.log.ddl;

import dev.bulkhead.connector.mysql.catalog.CatalogColumn;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.log.ddl.ColumnSpec.Trait;
import dev.bulkhead.connector.mysql.source.MySqlTable;
import dev.bulkhead.model.Index;
import dev.bulkhead.plugin.TableChangedException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A table's definition after an ALTER TABLE, worked out in the server's order: each clause names a column as it was before the
 * statement, except in AFTER and in a key; columns are added and moved last.
 */
public final class Revision {
    private final CatalogTable before;
    private final List<Clause> clauses;
    private final Map<String, Clause.OfColumn> ofOldColumns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Clause.OfColumn> effective = new ArrayList<>();
    private final List<RevisedColumn> columns = new ArrayList<>();
    private final List<Index> keys = new ArrayList<>();
    private String collation;

    private Revision(CatalogTable before, List<Clause> clauses) {
        this.before = before;
        this.clauses = clauses;
        this.collation = before.storage().collation();
    }

    public static Revision of(CatalogTable before, LoggedStatement statement, MySqlTable.Origin origin)
            throws SQLException, TableChangedException {
        LoggedSession session = statement.session();
        if (!session.isOrdinary()
                || statement.setsMode()
                || (statement.sql().contains("/*M!") && !origin.facts().mariaDb())) {
            throw new TableChangedException("an ALTER TABLE was run on it under settings that are not understood");
        }
        Revision revision = new Revision(before, Clauses.of(statement.words()));
        Collations collations = new Collations(origin);
        revision.collate(collations);
        revision.sortClauses();
        revision.reviseKeys();
        revision.reviseColumns(new ColumnRevisions(
                new DefinedColumns(origin.facts(), session, collations, revision.collation),
                session.isStrictFor(before)));
        return revision;
    }

    private <T> Stream<T> all(Class<T> sort) {
        return clauses.stream().filter(sort::isInstance).map(sort::cast);
    }

    private void collate(Collations collations) throws SQLException, TableChangedException {
        collation = collations.resolve(
                all(Clause.SetCollation.class)
                        .flatMap(set -> set.charset().stream())
                        .findFirst(),
                all(Clause.SetCollation.class)
                        .flatMap(set -> set.collation().stream())
                        .findFirst(),
                collation);
    }

    /** The servers differ on two clauses about one column, but for a new one in the place of an old one. */
    private void sortClauses() throws TableChangedException {
        for (Clause.OfColumn clause : all(Clause.OfColumn.class).toList()) {
            boolean adds = clause instanceof Clause.Add;
            boolean exists = before.column(clause.column()).isPresent();
            if (clause.conditional()
                    && all(Clause.OfColumn.class)
                                    .filter(other -> mentions(other, clause.column()))
                                    .count()
                            > 1) {
                throw MaskedClause.notUnderstood();
            } else if (clause.conditional() && exists == adds) {
                continue;
            } else if (!adds && (!exists || ofOldColumns.put(clause.column(), clause) != null)) {
                throw misfit();
            }
            effective.add(clause);
        }
        if (!effective.isEmpty() && before.storage().type().equals("SYSTEM VERSIONED")) {
            throw new TableChangedException("its columns were altered, and it is system-versioned");
        }
    }

    private static boolean mentions(Clause.OfColumn clause, String name) {
        return name.equalsIgnoreCase(clause.column()) || name.equalsIgnoreCase(newName(clause));
    }

    private static String newName(Clause.OfColumn clause) {
        return clause instanceof Clause.Rename rename
                ? rename.to()
                : spec(clause).map(ColumnSpec::name).orElse(clause.column());
    }

    private static Optional<ColumnSpec> spec(Clause.OfColumn clause) {
        return clause instanceof Clause.Add add
                ? Optional.of(add.spec())
                : clause instanceof Clause.Change change ? Optional.of(change.spec()) : Optional.empty();
    }

    private static TableChangedException misfit() {
        return new TableChangedException(
                "an ALTER TABLE was run on it that does not fit its columns as they are known");
    }

    private void reviseKeys() throws TableChangedException {
        for (Index key : before.indexes()) {
            List<KeyColumn> parts = new ArrayList<>();
            for (KeyColumn part : KeyColumn.of(key)) {
                Clause.OfColumn clause = ofOldColumns.get(part.name());
                if (clause instanceof Clause.Drop
                        && all(Clause.Add.class).anyMatch(add -> mentions(add, part.name()))) {
                    // A server may hand the key on to the new column.
                    throw new TableChangedException("a column of its key was replaced");
                } else if (!(clause instanceof Clause.Drop)) {
                    parts.add(clause == null ? part : new KeyColumn(newName(clause), part.suffix()));
                }
            }
            if (!parts.isEmpty()
                    && all(Clause.DropIndex.class).noneMatch(drop -> drop.name().equalsIgnoreCase(key.name()))) {
                keys.add(KeyColumn.index(key.name(), parts));
            }
        }
        Stream.concat(
                        all(Clause.AddKey.class).map(Clause.AddKey::parts),
                        effective.stream()
                                .flatMap(clause -> spec(clause).stream())
                                .filter(spec -> spec.is(Trait.PRIMARY))
                                .map(spec -> List.of(new KeyColumn(spec.name(), ""))))
                .forEach(parts -> keys.add(KeyColumn.index(CatalogTable.PRIMARY, parts)));
        if (keys.stream().filter(key -> key.name().equals(CatalogTable.PRIMARY)).count() > 1) {
            throw misfit();
        }
    }

    private boolean isKeyed(String name) {
        return keys.stream()
                .filter(key -> key.name().equals(CatalogTable.PRIMARY))
                .anyMatch(key -> key.columns().stream().anyMatch(name::equalsIgnoreCase));
    }

    private void reviseColumns(ColumnRevisions revisions) throws SQLException, TableChangedException {
        for (CatalogColumn old : before.columns()) {
            Clause.OfColumn clause = ofOldColumns.get(old.name());
            if (!(clause instanceof Clause.Drop)) {
                columns.add(revisions.revised(old, clause, isKeyed(clause == null ? old.name() : newName(clause))));
            }
        }
        for (Clause.OfColumn clause : effective) {
            ColumnSpec spec = spec(clause).orElse(null);
            if (spec != null && clause instanceof Clause.Add) {
                columns.add(revisions.added(spec, isKeyed(spec.name())));
            }
            if (spec != null && (spec.is(Trait.FIRST) || spec.after().isPresent())) {
                RevisedColumn moved = columns.remove(placeOf(spec.name()));
                columns.add(spec.after().isPresent() ? placeOf(spec.after().get()) + 1 : 0, moved);
            }
        }
        for (int at = 0; at < columns.size(); at++) {
            if (placeOf(columns.get(at).name()) != at) {
                throw misfit();
            }
        }
    }

    private int placeOf(String name) throws TableChangedException {
        for (int at = 0; at < columns.size(); at++) {
            if (columns.get(at).name().equalsIgnoreCase(name)) {
                return at;
            }
        }
        throw misfit();
    }

    public List<RevisedColumn> columns() {
        return columns;
    }

    public CatalogTable table() throws TableChangedException {
        List<Index> spelled = new ArrayList<>();
        for (Index key : keys) {
            List<KeyColumn> parts = new ArrayList<>();
            for (KeyColumn part : KeyColumn.of(key)) {
                parts.add(new KeyColumn(columns.get(placeOf(part.name())).name(), part.suffix()));
            }
            spelled.add(KeyColumn.index(key.name(), parts));
        }
        return before.with(
                before.storage().collated(collation),
                columns.stream().map(RevisedColumn::column).toList(),
                spelled);
    }
}
