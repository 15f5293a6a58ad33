package dev.bulkhead.assist.explain;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.json.FailureJson;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.Remedy;
import dev.bulkhead.model.TablePath;
import java.io.IOException;

/** Findings and remedies, as {@code explain --json} and the endpoint give them. */
public final class FindingJson {
    private FindingJson() {}

    public static void writeFields(Finding finding, JsonGenerator json) throws IOException {
        json.writeStringField("cause", finding.cause().label());
        json.writeStringField("end", finding.end());
        json.writeStringField("meaning", finding.meaning());
        Json.writeObjects("failed_tables", finding.failures(), FailureJson::writeFields, json);
        Json.writeObjects("remedies", finding.options(), FindingJson::writeOption, json);
    }

    private static void writeOption(Finding.Option option, JsonGenerator json) throws IOException {
        writeRemedy(option.remedy(), json);
        Json.writeTexts(
                "tables", option.tables().stream().map(TablePath::toString).toList(), json);
    }

    public static void writeRemedy(Remedy remedy, JsonGenerator json) throws IOException {
        json.writeStringField("advice", remedy.advice());
        Json.writeTexts("sql", remedy.sql(), json);
        json.writeStringField("run_as", remedy.sql().isEmpty() ? null : remedy.runAs());
        Json.writeTexts("settings", remedy.settings(), json);
        json.writeBooleanField("destructive", remedy.isDestructive());
        json.writeStringField("loss", remedy.isDestructive() ? remedy.loss() : null);
    }
}
