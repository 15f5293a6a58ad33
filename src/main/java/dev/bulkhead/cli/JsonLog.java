package dev.bulkhead.cli;

import dev.bulkhead.engine.Prediction;
import dev.bulkhead.job.Job;
import dev.bulkhead.json.FailureJson;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.state.SummaryJson;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The log for programs: one JSON object a line, all on standard output. */
final class JsonLog implements Log {

    private record Warning(@Nullable TablePath table, String message) {}

    private final Terminal terminal;
    private final Set<Warning> warned = ConcurrentHashMap.newKeySet();

    JsonLog(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void started(int tables, int workers) {
        event("info", "started", json -> {
            json.writeNumberField("tables", tables);
            json.writeNumberField("workers", workers);
        });
    }

    @Override
    public void tableFailed(TableFailure failure) {
        event("error", "table_failed", json -> FailureJson.writeFields(failure, json));
    }

    @Override
    public void tableDone(TablePath table, long rows) {
        event("info", "table_done", json -> {
            json.writeStringField("table_path", table.toString());
            json.writeNumberField("rows_written", rows);
        });
    }

    @Override
    public void warn(String message) {
        warn(new Warning(null, message));
    }

    @Override
    public void warn(TablePath table, String message) {
        warn(new Warning(table, message));
    }

    @Override
    public Duration paceInterval() {
        return KEPT_PACE_INTERVAL;
    }

    @Override
    public void pace(Speedometer.Pace pace) {
        event("info", "progress", json -> {
            json.writeNumberField("total", pace.progress().total());
            json.writeNumberField("done", pace.progress().done());
            json.writeNumberField("failed", pace.progress().failed());
            json.writeNumberField("rows", pace.progress().rows());
            json.writeNumberField("rows_per_second", pace.rowsPerSecond());
            if (pace.left().isPresent()) {
                json.writeNumberField("seconds_left", pace.left().get().toSeconds());
            }
        });
    }

    @Override
    public void note(String message) {
        event("info", "note", json -> json.writeStringField("message", message));
    }

    @Override
    public void error(String message) {
        event("error", "error", json -> json.writeStringField("message", message));
    }

    @Override
    public void mistakes(String source, List<Mistake> mistakes) {
        for (Mistake mistake : mistakes) {
            event("error", "mistake", json -> {
                json.writeStringField("source", source);
                if (mistake.origin().line() > 0) {
                    json.writeNumberField("line", mistake.origin().line());
                }
                json.writeStringField("message", mistake.message());
            });
        }
    }

    @Override
    public void ended(JobReport report) {
        event(report.status() == JobStatus.FINISHED ? "info" : "error", "ended", json -> {
            new SummaryJson().writeFields(report, json);
            json.writeBooleanField("failed_fast", report.failedFast());
            json.writeNumberField("elapsed_ms", report.elapsed().toMillis());
        });
    }

    @Override
    public void predicted(Job job, Prediction prediction) {
        event(ExitCode.of(prediction) == ExitCode.OK ? "info" : "error", "checked", json -> {
            json.writeStringField("job", job.name());
            json.writeStringField("error", prediction.error());
            json.writeNumberField("tables", prediction.tables());
            json.writeArrayFieldStart("failed_tables");
            for (TableFailure failure : prediction.failures()) {
                json.writeStartObject();
                FailureJson.writeFields(failure, json);
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeFieldName("left_behind");
            json.writeArray(
                    prediction.leftBehind().toArray(String[]::new),
                    0,
                    prediction.leftBehind().size());
        });
    }

    private void warn(Warning warning) {
        if (warned.add(warning)) {
            event("warning", "warning", json -> {
                json.writeStringField("table_path", Objects.toString(warning.table(), null));
                json.writeStringField("message", warning.message());
            });
        }
    }

    private void event(String level, String name, Json.Fields fields) {
        terminal.print(Json.line(json -> {
            json.writeStringField(
                    "time", Instant.now().truncatedTo(ChronoUnit.MILLIS).toString());
            json.writeStringField("level", level);
            json.writeStringField("event", name);
            fields.writeTo(json);
        }));
    }
}
