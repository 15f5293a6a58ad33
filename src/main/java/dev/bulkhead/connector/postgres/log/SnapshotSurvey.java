package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.connector.postgres.log.publication.Candidate;
import dev.bulkhead.connector.postgres.log.publication.Survey;
import dev.bulkhead.connector.postgres.source.Scan;
import dev.bulkhead.connector.postgres.source.Snapshot;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Structure;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives the structures of a snapshot's tables. One survey serves them all, since it takes longer than copying a small table. */
final class SnapshotSurvey implements Snapshot.Structures {
    private final String publication;
    private List<Selection> expected = List.of();
    private String surveyedIn = "";
    private @Nullable Survey survey;

    SnapshotSurvey(String publication) {
        this.publication = publication;
    }

    @Override
    public synchronized void expect(List<Selection> tables) {
        expected = tables;
        survey = null;
    }

    @Override
    public Structure structure(Connection connection, Scan scan, String view) throws SQLException {
        Optional<Candidate> table =
                view.isEmpty() ? Optional.empty() : shared(connection, view).table(scan.selection());
        if (table.isEmpty()) {
            table = Portrait.find(connection, publication, scan.selection());
        }
        return Portrait.of(table.orElseThrow(Survey::missing), scan.description())
                .shape()
                .structure();
    }

    private synchronized Survey shared(Connection connection, String view) throws SQLException {
        if (survey == null || !surveyedIn.equals(view)) {
            survey = Survey.ofStructure(connection, publication, expected);
            surveyedIn = view;
        }
        return survey;
    }
}
