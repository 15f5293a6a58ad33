package dev.bulkhead.cli.output;

import dev.bulkhead.engine.errand.Prediction;
import dev.bulkhead.job.Job;
import dev.bulkhead.json.FailureJson;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.WorkerStatus;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.state.StatusJson;
import dev.bulkhead.state.SummaryJson;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The log for programs: one JSON object a line, all on standard output. */
public final class JsonLog implements Log {

    private final Terminal terminal;
    private final Repeats repeats = new Repeats(Instant::now);

    public JsonLog(Terminal terminal) {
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
    public void workersChanged(List<WorkerStatus> workers) {
        event("info", "workers_changed", json -> StatusJson.writeWorkers(workers, json));
    }

    @Override
    public void tableHealed(TablePath table) {
        event("info", "table_healed", json -> json.writeStringField("table_path", table.toString()));
    }

    @Override
    public void schemaChanged(TablePath table, String description) {
        event("info", "schema_changed", json -> {
            json.writeStringField("table_path", table.toString());
            json.writeStringField("change", description);
        });
    }

    @Override
    public void tableDone(TablePath table, long rows) {
        event("info", "table_done", json -> {
            json.writeStringField("table_path", table.toString());
            json.writeNumberField("rows_written", rows);
        });
    }

    @Override
    public boolean print(List<String> lines) {
        for (String line : lines) {
            event("info", "output", json -> {
                json.writeFieldName("output");
                Optional<String> nested = line.startsWith("{") ? Json.compact(line) : Optional.empty();
                if (nested.isPresent()) {
                    json.writeRawValue(nested.get());
                } else {
                    json.writeString(line);
                }
            });
        }
        return !terminal.isBroken();
    }

    @Override
    public void warn(String message) {
        warning(null, message);
    }

    @Override
    public void warn(TablePath table, String message) {
        warning(table, message);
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
    public void flow(Flow flow, long rowsPerSecond) {
        event("info", "progress", json -> {
            json.writeNumberField("total", flow.tables().total());
            json.writeNumberField("done", flow.tables().streaming());
            json.writeNumberField("copying", flow.tables().copying());
            json.writeNumberField("paused", flow.tables().paused());
            json.writeNumberField("failed", flow.tables().quarantined());
            json.writeNumberField("rows", flow.rows());
            json.writeNumberField("rows_per_second", rowsPerSecond);
            json.writeNumberField("lag_ms", flow.lag().toMillis());
            json.writeNumberField("backlog_bytes", flow.backlogBytes());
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
        event(ExitCode.of(report) == ExitCode.OK ? "info" : "error", "ended", json -> {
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

    private void warning(@Nullable TablePath table, String message) {
        if (repeats.isNews(table, message)) {
            event("warning", "warning", json -> {
                json.writeStringField("table_path", Objects.toString(table, null));
                json.writeStringField("message", message);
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
