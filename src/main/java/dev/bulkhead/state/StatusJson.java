package dev.bulkhead.state;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.json.AgentJson;
import dev.bulkhead.json.FailureJson;
import dev.bulkhead.json.Json;
import dev.bulkhead.json.SchemaEventJson;
import dev.bulkhead.model.Arrears;
import dev.bulkhead.model.InstantCounts;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.model.WorkerStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Every table's state, as {@code status.json} holds it and {@code status --json} prints it. */
public final class StatusJson {

    private static final int FORMAT_VERSION = 1;

    private StatusJson() {}

    public static void writeFields(JobReport report, JsonGenerator json) throws IOException {
        writeFields(report, report.tables(), json);
    }

    /** With only these of its tables. */
    public static void writeFields(JobReport report, List<TableStatus> tables, JsonGenerator json) throws IOException {
        json.writeNumberField("format_version", FORMAT_VERSION);
        json.writeStringField("job", report.job());
        json.writeStringField("kind", report.kind().name());
        json.writeStringField("status", report.status().name());
        json.writeStringField("error", report.error());
        json.writeBooleanField("failed_fast", report.failedFast());
        json.writeNumberField("elapsed_ms", report.elapsed().toMillis());
        writeWorkers(report.workers(), json);
        if (!report.agents().isEmpty()) {
            Json.writeObjects("agents", report.agents(), AgentJson::write, json);
        }
        writeTables(tables, json);
    }

    /** A job without a cluster gets no such field. */
    public static void writeWorkers(List<WorkerStatus> workers, JsonGenerator json) throws IOException {
        if (!workers.isEmpty()) {
            Json.writeObjects("workers", workers, StatusJson::writeWorker, json);
        }
    }

    private static void writeWorker(WorkerStatus worker, JsonGenerator json) throws IOException {
        json.writeStringField("name", worker.name());
        json.writeStringField("role", worker.role().label());
    }

    static List<WorkerStatus> readWorkers(Json.Tree json) {
        return json.find("workers")
                .map(workers -> workers.map(worker -> new WorkerStatus(
                        worker.get("name").text(),
                        WorkerStatus.Role.valueOf(worker.get("role").text().toUpperCase(Locale.ROOT)))))
                .orElse(List.of());
    }

    public static void writeTables(List<TableStatus> tables, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("tables");
        for (TableStatus table : tables) {
            json.writeStartObject();
            writeTable(table, json);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    /** The report, or nothing if the file is damaged. A newer format is refused. */
    static Optional<JobReport> read(String document, Path file) throws IOException {
        int version;
        try {
            Json.Tree json = Json.read(document);
            version = Integer.parseInt(json.get("format_version").text());
            if (version <= FORMAT_VERSION) {
                return Optional.of(readReport(json));
            }
        } catch (IOException | IllegalArgumentException | DateTimeException damaged) {
            return Optional.empty();
        }
        throw new IOException(file + " has format " + version + ", and this Bulkhead knows only " + FORMAT_VERSION
                + ". Use the newer Bulkhead that wrote it, or another state.dir");
    }

    static void writeTable(TableStatus table, JsonGenerator json) throws IOException {
        json.writeStringField("table_path", table.table().toString());
        Json.writePath(table.table(), json);
        json.writeStringField("state", table.state().name());
        if (table.worker().isPresent()) {
            json.writeStringField("worker", table.worker().get());
        }
        json.writeNumberField("rows_written", table.rowsWritten());
        json.writeNumberField("dead_letters", table.deadLetters());
        json.writeNumberField("elapsed_ms", table.elapsed().toMillis());
        if (table.arrears().isPresent()) {
            json.writeNumberField("lag_ms", table.arrears().get().lag().toMillis());
            json.writeNumberField("backlog_bytes", table.arrears().get().backlogBytes());
        } else {
            json.writeNullField("lag_ms");
            json.writeNullField("backlog_bytes");
        }
        TableFailure failure = table.failure();
        if (failure == null) {
            json.writeNullField("failure");
        } else {
            json.writeObjectFieldStart("failure");
            FailureJson.writeWhole(failure, json);
            json.writeEndObject();
        }
        if (!table.instants().equals(InstantCounts.NONE)) {
            json.writeObjectFieldStart("instants");
            json.writeNumberField("pending", table.instants().pending());
            json.writeNumberField("stuck", table.instants().stuck());
            json.writeNumberField("repaired", table.instants().repaired());
            json.writeEndObject();
        }
        if (!table.history().isEmpty()) {
            Json.writeObjects("schema_history", table.history(), SchemaEventJson::write, json);
        }
    }

    /** Reads what {@link #writeFields} wrote. */
    public static JobReport readReport(Json.Tree json) {
        return new JobReport(
                json.get("job").text(),
                json.find("kind").map(kind -> RunKind.valueOf(kind.text())).orElse(RunKind.NEW),
                JobStatus.valueOf(json.get("status").text()),
                json.find("error").map(Json.Tree::text).orElse(null),
                Boolean.parseBoolean(json.get("failed_fast").text()),
                readTables(json),
                Duration.ofMillis(json.get("elapsed_ms").number()),
                readWorkers(json),
                json.find("agents").map(agents -> agents.map(AgentJson::read)).orElse(List.of()));
    }

    /** Reads what {@link #writeTables} wrote. */
    public static List<TableStatus> readTables(Json.Tree json) {
        return json.get("tables").map(StatusJson::readTable);
    }

    static TableStatus readTable(Json.Tree json) {
        TablePath path = json.path();
        return new TableStatus(
                path,
                TableState.valueOf(json.get("state").text()),
                json.get("rows_written").number(),
                json.find("dead_letters").map(Json.Tree::number).orElse(0L),
                Duration.ofMillis(json.find("elapsed_ms").map(Json.Tree::number).orElse(0L)),
                json.find("failure")
                        .map(failure -> FailureJson.read(path, failure))
                        .orElse(null),
                json.find("lag_ms")
                        .map(lag -> new Arrears(
                                Duration.ofMillis(lag.number()),
                                json.get("backlog_bytes").number())),
                json.find("schema_history")
                        .map(events -> events.map(SchemaEventJson::read))
                        .orElse(List.of()),
                json.find("instants")
                        .map(counts -> new InstantCounts(
                                counts.get("pending").number(),
                                counts.get("stuck").number(),
                                counts.get("repaired").number()))
                        .orElse(InstantCounts.NONE),
                json.find("worker").map(Json.Tree::text));
    }
}
