package dev.bulkhead.engine.stream;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.stream.feed.Logs;
import dev.bulkhead.engine.stream.notes.StreamRecords;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.End;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Warnings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What {@code check} adds for a streaming job. It changes nothing. */
public final class StreamCheck implements Draft.Reviser {
    private final Job job;
    private final ChangeLog log;
    private final Warnings warnings;
    private List<Selection> selections = List.of();

    public StreamCheck(Job job, ChangeLog log, Warnings warnings) throws Fault.Shared {
        this.job = job;
        this.log = log;
        this.warnings = warnings;
        Logs.requireUsable(job, log);
    }

    /** A target that the job has filled is in no copy's way. */
    @Override
    public Draft revise(Draft draft, End.Server source, Sink sink) throws Fault.Shared {
        sink.expectChanges();
        StreamRecords records =
                Side.sink(job).call(() -> StreamRecords.read(sink.journal(job.name(), draft.targetSchemas())));
        Optional<String> start = job.streaming().orElseThrow().position();
        if (records.job().isPresent()) {
            Side.source(job).call(() -> Logs.resume(job, log, records, warnings));
        } else if (start.isPresent()) {
            Side.source(job).run(() -> log.checkStart(start.get()));
        }
        boolean copiesFirst = job.streaming().orElseThrow().copiesFirst();
        List<Draft.Entry> tables = new ArrayList<>();
        for (Draft.Entry table : draft.tables()) {
            Destination destination = table.destination();
            if (records.bookmark(table.path()).isPresent() && !destination.merged()) {
                destination = destination.mirroring();
            } else if (records.bookmark(table.path()).isPresent() || !copiesFirst) {
                destination = destination.appending();
            }
            tables.add(table.to(destination));
        }

        selections = tables.stream().map(Draft.Entry::selection).toList();
        return new Draft(tables, draft.ruledOut());
    }

    /** The tables whose changes the log would not have. Known once the plan is made. */
    public Map<TablePath, Refusal> refusals() throws Fault.Shared {
        return Side.source(job).call(() -> log.predict(selections));
    }
}
