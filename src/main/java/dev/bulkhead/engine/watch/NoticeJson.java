package dev.bulkhead.engine.watch;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.json.FailureJson;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TablePath;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A notice as it is sent. Its {@code text} is what chat services show of a webhook's body. */
public final class NoticeJson {
    private static final int LISTED = 20;
    private static final int SPOKEN_LETTERS = 300;

    private NoticeJson() {}

    public static String of(Notice notice) {
        return Json.line(json -> {
            json.writeNumberField("format_version", 1);
            json.writeStringField("job", notice.job());
            json.writeStringField(
                    "time", notice.time().truncatedTo(ChronoUnit.SECONDS).toString());
            json.writeStringField("text", text(notice));
            json.writeNumberField("failed_count", notice.failed().size());
            Json.writeObjects(
                    "failed", notice.failed().stream().limit(LISTED).toList(), FailureJson::writeFields, json);
            json.writeNumberField("healed_count", notice.healed().size());
            Json.writeTexts(
                    "healed",
                    notice.healed().stream()
                            .limit(LISTED)
                            .map(TablePath::toString)
                            .toList(),
                    json);
            Json.writeObjects("thresholds", notice.crossings(), NoticeJson::crossing, json);
            json.writeFieldName("finished");
            if (notice.ending().isPresent()) {
                ending(notice.ending().get(), json);
            } else {
                json.writeNull();
            }
        });
    }

    private static void crossing(Notice.Crossing crossing, JsonGenerator json) throws IOException {
        json.writeStringField("measure", crossing.measure().label());
        json.writeBooleanField("above", crossing.above());
        json.writeNumberField("value", crossing.value());
        json.writeNumberField("limit", crossing.limit());
    }

    private static void ending(JobReport report, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("status", report.status().name());
        json.writeStringField("error", report.error());
        json.writeNumberField("tables", report.tables().size());
        json.writeNumberField("failed_tables", report.failures().size());
        json.writeNumberField("rows_written", report.rowsWritten());
        json.writeNumberField("dead_letters", report.deadLetters());
        json.writeEndObject();
    }

    private static String text(Notice notice) {
        List<String> lines = new ArrayList<>();
        notice.failed().stream()
                .findFirst()
                .ifPresent(first -> lines.add(
                        some(first.table(), notice.failed().size()) + " failed: " + shortened(first.message())));
        notice.healed().stream()
                .findFirst()
                .ifPresent(first -> lines.add(some(first, notice.healed().size()) + " healed"));
        notice.crossings()
                .forEach(crossing -> lines.add(crossing.measure().label() + " is " + crossing.value()
                        + (crossing.above() ? ", above" : ", back below") + " the limit of " + crossing.limit()));
        notice.ending()
                .ifPresent(report -> lines.add("ended as " + report.status() + ", with "
                        + report.failures().size() + " of " + report.tables().size() + " tables failed"
                        + (report.error() == null ? "" : ": " + shortened(report.error()))));
        return inert(lines.stream()
                .map(line -> notice.job() + ": " + line.replaceAll("\\R|\\p{Cntrl}", " "))
                .collect(Collectors.joining("\n")));
    }

    private static String some(TablePath first, int count) {
        return first + (count == 1 ? "" : " and " + (count - 1) + " more");
    }

    private static String shortened(String message) {
        return message.codePoints()
                        .limit(SPOKEN_LETTERS)
                        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                + (message.codePointCount(0, message.length()) > SPOKEN_LETTERS ? "…" : "");
    }

    /** A name or a value must not become a link or a mention in a chat. */
    private static String inert(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("://", ":\u200b//")
                .replace("@", "@\u200b")
                .replace("](", "]\u200b(");
    }
}
