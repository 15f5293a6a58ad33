package dev.bulkhead.http;

import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.engine.control.Watched;
import dev.bulkhead.engine.fault.Causes;
import dev.bulkhead.engine.watch.Activity;
import dev.bulkhead.engine.watch.Moment;
import dev.bulkhead.engine.watch.Queues;
import dev.bulkhead.engine.watch.Recent;
import dev.bulkhead.engine.watch.Stage;
import dev.bulkhead.json.FailureJson;
import dev.bulkhead.json.Json;
import dev.bulkhead.json.LetterJson;
import dev.bulkhead.model.DeadLetter;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The paths that say why tables fail, and where the time goes. */
record WatchApi(Watched job) {
    private static final int MOST_LETTERS = 100;

    Reply failures() {
        List<List<TableFailure>> groups = Causes.group(job.control().report().failures());
        return Reply.ok(json -> Json.writeObjects("causes", groups, WatchApi::cause, json));
    }

    private static void cause(List<TableFailure> group, JsonGenerator json) throws IOException {
        json.writeObjectFieldStart("example");
        FailureJson.writeFields(group.get(0), json);
        json.writeEndObject();
        Json.writeTexts(
                "tables",
                group.stream().map(failure -> failure.table().toString()).toList(),
                json);
    }

    Reply activity(Optional<TablePath> table) {
        Activity activity = job.lookout().recent().activity(table);
        Queues queues = job.lookout().queues(table);
        return Reply.ok(json -> {
            json.writeNumberField("window_ms", Recent.WINDOW.toMillis());
            json.writeStringField(
                    "bottleneck", activity.bottleneck().map(Stage::label).orElse(null));
            Json.writeObjects("stages", activity.stages().entrySet(), WatchApi::stage, json);
            json.writeObjectFieldStart("queues");
            if (table.isEmpty()) {
                json.writeNumberField("waiting_units", queues.units());
            }
            json.writeNumberField("memory_bytes", queues.memoryBytes());
            json.writeNumberField("backlog_bytes", queues.backlogBytes());
            json.writeEndObject();
        });
    }

    private static void stage(Map.Entry<Stage, Activity.Shares> stage, JsonGenerator json) throws IOException {
        json.writeStringField("stage", stage.getKey().label());
        json.writeNumberField("busy", rounded(stage.getValue().busy()));
        json.writeNumberField("back_pressured", rounded(stage.getValue().backPressured()));
        json.writeNumberField("idle", rounded(stage.getValue().idle()));
    }

    Reply timeline() {
        List<Moment> moments = job.lookout().recent().moments();
        return Reply.ok(json -> Json.writeObjects("moments", moments, WatchApi::moment, json));
    }

    private static void moment(Moment moment, JsonGenerator json) throws IOException {
        json.writeStringField(
                "time", moment.time().truncatedTo(ChronoUnit.MILLIS).toString());
        json.writeNumberField("rows_per_second", rounded(moment.rowsPerSecond()));
        json.writeNumberField("lag_ms", moment.lag().toMillis());
    }

    /** Without their rows, which a token that only looks should not get. */
    Reply letters(TablePath table) throws Rejection {
        try {
            List<DeadLetter> letters = job.lookout().letters(table, MOST_LETTERS);
            return Reply.ok(json -> Json.writeObjects("letters", letters, LetterJson::writeHead, json));
        } catch (IOException unreadable) {
            throw new Rejection(HTTP_UNAVAILABLE, "The state store cannot be read just now. See the job's output.");
        }
    }

    private static double rounded(double value) {
        return Math.round(value * 1000) / 1000.0;
    }
}
