package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.backlog.Backlog;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.resume.Recipe;
import dev.bulkhead.engine.stream.notes.Bookmark;
import dev.bulkhead.engine.stream.notes.Holdup;
import dev.bulkhead.engine.stream.notes.StreamRecords;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Note;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What the journal has to say of the tables before a try may move the job's position. */
public record Prelude(Outset outset) {
    /** The bookmark of a table whose changes count from the job's first position, whenever its target gets made. */
    public Optional<Bookmark> bare(Draft.Entry table) {
        boolean withoutRows = outset.start() == Outset.Start.FIRST
                && !outset.job().streaming().orElseThrow().copiesFirst()
                && outset.records().bookmark(table.path()).isEmpty();
        return outset.survey()
                .mark(table.path())
                .filter(any -> withoutRows)
                .map(mark -> new Bookmark(
                        1,
                        new Bookmark.Origin(1, Recipe.of(outset.job(), table), "", mark, false),
                        new Bookmark.Reach("", outset.from().text(), "", 0),
                        0,
                        0));
    }

    public Holdup needingCopy(TablePath table, boolean afresh) {
        Holdup before = outset.records().holdup(table);
        return new Holdup(
                outset.records().nextGeneration(Note.subject(table)),
                Backlog.Extent.NONE,
                0,
                before.paused() && !afresh,
                before.mirrors() || afresh,
                before.failure().filter(any -> !afresh));
    }

    /** For a try whose first checkpoint records the holdups of all tables that the job has. */
    Edit besidesOwnTables() {
        return edit(Map.of());
    }

    /** After this, any worker can take any table up as if the job had been resumed. */
    public Edit forAllTables() {
        StreamRecords records = outset.records();
        Set<String> amended = records.amended();
        Map<String, Holdup> holdups = new HashMap<>();
        for (Draft.Entry table : outset.survey().draft().tables()) {
            String subject = Note.subject(table.path());
            boolean afresh = outset.start() == Outset.Start.AFRESH;
            if (afresh || (outset.start() == Outset.Start.FIRST && records.isCurrent(subject))) {
                holdups.put(subject, needingCopy(table.path(), afresh));
            } else if (amended.contains(subject)) {
                holdups.put(subject, records.holdup(table.path()));
            }
        }
        return edit(holdups);
    }

    /** The tables that the job no longer has miss changes from now on. */
    private Edit edit(Map<String, Holdup> ofPresent) {
        StreamRecords records = outset.records();
        List<Edit> edits = new ArrayList<>(List.of(records.spent()));
        ofPresent.forEach((subject, holdup) -> edits.add(Edit.replacing(holdup.note(subject))));
        Set<String> present = present();
        for (Draft.Entry table : outset.survey().draft().tables()) {
            bare(table).ifPresent(bookmark -> edits.add(bookmark.after(Optional.empty(), table.path())));
        }
        for (String subject : records.bookmarks().keySet()) {
            if (!present.contains(subject) && records.isCurrent(subject)) {
                edits.add(Edit.replacing(
                        Holdup.of(records.nextGeneration(subject)).note(subject)));
            }
        }
        Set<String> amended = records.amended();
        records.holdups().forEach((subject, holdup) -> {
            boolean outdated = amended.contains(subject) || !holdup.parked().equals(Backlog.Extent.NONE);
            if (outdated && !present.contains(subject) && !records.isCurrent(subject)) {
                edits.add(Edit.replacing(holdup.with(Backlog.Extent.NONE).note(subject)));
            }
        });
        return Edit.all(edits);
    }

    /** What the tables that the job no longer has had parked. Either edit gives it up. */
    List<Backlog.Extent> forsaken() {
        Set<String> present = present();
        return outset.records().holdups().entrySet().stream()
                .filter(holdup -> !present.contains(holdup.getKey()))
                .map(holdup -> holdup.getValue().parked())
                .toList();
    }

    private Set<String> present() {
        return outset.survey().paths().stream().map(Note::subject).collect(Collectors.toSet());
    }
}
