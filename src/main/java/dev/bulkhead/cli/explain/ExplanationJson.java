package dev.bulkhead.cli.explain;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.assist.explain.Explanation;
import dev.bulkhead.assist.explain.Finding;
import dev.bulkhead.json.FailureJson;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.Remedy;
import dev.bulkhead.model.TablePath;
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
            Json.writeObjects("error_remedies", explanation.sharedRemedies(), ExplanationJson::writeRemedy, json);
            Json.writeObjects("causes", explanation.findings(), ExplanationJson::writeFinding, json);
            Json.writeObjects("dead_letters", explanation.lettered(), ExplanationJson::writeLetters, json);
            json.writeStringField(
                    "then",
                    report.error() == null && explanation.findings().isEmpty() ? null : sequel.after(explanation));
            Json.writeTexts("notes", explanation.notes(), json);
            json.writeStringField("model_comment", comment.orElse(null));
        });
    }

    private static void writeFinding(Finding finding, JsonGenerator json) throws IOException {
        json.writeStringField("cause", finding.cause().label());
        json.writeStringField("end", finding.end());
        json.writeStringField("meaning", finding.meaning());
        Json.writeObjects("failed_tables", finding.failures(), FailureJson::writeFields, json);
        Json.writeObjects("remedies", finding.options(), ExplanationJson::writeOption, json);
    }

    private static void writeOption(Finding.Option option, JsonGenerator json) throws IOException {
        writeRemedy(option.remedy(), json);
        Json.writeTexts(
                "tables", option.tables().stream().map(TablePath::toString).toList(), json);
    }

    private static void writeRemedy(Remedy remedy, JsonGenerator json) throws IOException {
        json.writeStringField("advice", remedy.advice());
        Json.writeTexts("sql", remedy.sql(), json);
        json.writeStringField("run_as", remedy.sql().isEmpty() ? null : remedy.runAs());
        Json.writeTexts("settings", remedy.settings(), json);
        json.writeBooleanField("destructive", remedy.isDestructive());
        json.writeStringField("loss", remedy.isDestructive() ? remedy.loss() : null);
    }

    private static void writeLetters(TableStatus table, JsonGenerator json) throws IOException {
        json.writeStringField("table_path", table.table().toString());
        json.writeNumberField("rows", table.deadLetters());
    }
}
