package dev.bulkhead.connector.postgres.log;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.postgres.catalog.Description;
import dev.bulkhead.connector.postgres.catalog.Relation;
import dev.bulkhead.connector.postgres.catalog.SourceCatalog;
import dev.bulkhead.connector.postgres.log.publication.Candidate;
import dev.bulkhead.connector.postgres.log.publication.Survey;
import dev.bulkhead.connector.postgres.source.Scan;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.plugin.Selection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A followed table as one transaction sees it in the catalog. */
record Portrait(Candidate table, Description description, Blueprint blueprint) {
    static Portrait of(Candidate table, Description description) {
        return new Portrait(table, description, Blueprint.of(table, description));
    }

    static Optional<Candidate> find(Connection connection, String publication, Selection selection)
            throws SQLException {
        return Survey.ofStructure(connection, publication, List.of(selection)).table(selection);
    }

    /** Fails if the table cannot be followed, or is locked. */
    static Portrait read(Connection connection, Candidate table) throws SQLException {
        Optional<Refusal> unfit = table.unfitness();
        if (unfit.isPresent()) {
            throw unfit.get();
        }
        Map<Long, Description> described = SourceCatalog.describe(connection, List.of(relation(table)));
        return of(table, requireNonNull(described.get(table.root().oid())));
    }

    /** Leaves out the tables for which {@link #read} would fail. */
    static Map<Selection, Portrait> readAll(Connection connection, String publication, List<Selection> selections)
            throws SQLException {
        List<Candidate> fit = Survey.ofStructure(connection, publication, selections)
                .tables(selections)
                .filter(table -> table.unfitness().isEmpty())
                .toList();
        Map<Long, Description> described = SourceCatalog.describeUnlocked(
                connection, fit.stream().map(Portrait::relation).toList());
        Map<Selection, Portrait> portraits = new HashMap<>();
        for (Candidate table : fit) {
            Description description = described.get(table.root().oid());
            if (description != null) {
                portraits.put(table.selection(), of(table, description));
            }
        }
        return portraits;
    }

    private static Relation relation(Candidate table) {
        return new Relation(
                table.root().oid(), table.root().path(), table.root().kind(), 0, false);
    }

    Shape shape() {
        return new Shape(new Scan(table.selection(), Optional.of(relation(table)), description), blueprint);
    }
}
