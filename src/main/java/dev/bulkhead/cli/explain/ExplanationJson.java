package dev.bulkhead.cli.explain;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.assist.explain.Explanation;
import dev.bulkhead.assist.explain.FindingJson;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TableStatus;
import java.io.IOException;
import java.util.Optional;

/** An explanation for programs. */
final class ExplanationJson {
    private ExplanationJson() {}

    static String of(Explanation explanation, Sequel sequel, Optional<String> comment) {
        JobReport report = explanation.report();
        return Json.line(json -> {
            json.writeStringField("job", report.job());
            json.writeStringField("status", report.status().name());
            json.writeStringField("error", report.error());
            Json.writeObjects("error_remedies", explanation.sharedRemedies(), FindingJson::writeRemedy, json);
            Json.writeObjects("causes", explanation.findings(), FindingJson::writeFields, json);
            Json.writeObjects("dead_letters", explanation.lettered(), ExplanationJson::writeLetters, json);
            json.writeStringField(
                    "then",
                    report.error() == null && explanation.findings().isEmpty() ? null : sequel.after(explanation));
            Json.writeTexts("notes", explanation.notes(), json);
            json.writeStringField("model_comment", comment.orElse(null));
        });
    }

    private static void writeLetters(TableStatus table, JsonGenerator json) throws IOException {
        json.writeStringField("table_path", table.table().toString());
        json.writeNumberField("rows", table.deadLetters());
    }
}
