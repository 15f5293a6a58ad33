package dev.bulkhead.engine.relay;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.engine.cluster.Mail;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.json.FailureJson;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Source;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * How the leader's latest look at the source differs from the one before.
 *
 * @param number counts them in the term
 * @param targets a digest of all of the job's tables with their targets; empty if those are as before
 * @param covered a refusal's reason is the {@link Fault} that follows from it
 * @param answered the requests for a look that were made before this one began
 */
public record Tidings(
        long number,
        List<Source.Listed> listed,
        List<Source.Listed> unlisted,
        String targets,
        Map<TablePath, ChangeLog.Coverage> covered,
        List<String> answered) {
    public static final Mail<Tidings> MAIL = new Mail<>("stream-tidings", Tidings::write, Tidings::read);

    /** Asks for a look, under a name that no other request has. */
    public static final Mail<String> REQUEST = Mail.ofText("stream-look");

    public boolean isEmpty() {
        return targets.isEmpty() && covered.isEmpty() && answered.isEmpty();
    }

    private void write(JsonGenerator json) throws IOException {
        json.writeNumberField("number", number);
        Json.writeObjects("listed", listed, Tidings::writeListed, json);
        Json.writeObjects("unlisted", unlisted, Tidings::writeListed, json);
        json.writeStringField("targets", targets);
        Json.writeObjects("covered", covered.entrySet(), Tidings::writeCoverage, json);
        Json.writeTexts("answered", answered, json);
    }

    private static void writeListed(Source.Listed table, JsonGenerator json) throws IOException {
        Json.writePath(table.path(), json);
        json.writeBooleanField("by_name_only", table.byNameOnly());
    }

    private static void writeCoverage(Map.Entry<TablePath, ChangeLog.Coverage> table, JsonGenerator json)
            throws IOException {
        Json.writePath(table.getKey(), json);
        if (table.getValue() instanceof ChangeLog.Coverage.Logged logged) {
            json.writeStringField("mark", logged.mark());
            json.writeStringField("shape", logged.shape());
        } else if (table.getValue() instanceof ChangeLog.Coverage.Refused refused
                && refused.reason() instanceof Fault.OfTable fault) {
            Json.writeObject("failure", fault.failure(), FailureJson::writeWhole, json);
        }
    }

    private static Tidings read(Json.Tree json) {
        return new Tidings(
                json.get("number").number(),
                json.get("listed").map(Tidings::readListed),
                json.get("unlisted").map(Tidings::readListed),
                json.get("targets").text(),
                json.get("covered").items().stream().collect(Collectors.toMap(Json.Tree::path, Tidings::readCoverage)),
                json.get("answered").texts());
    }

    private static Source.Listed readListed(Json.Tree json) {
        return new Source.Listed(json.path(), json.get("by_name_only").isTrue());
    }

    private static ChangeLog.Coverage readCoverage(Json.Tree json) {
        if (json.find("mark").isPresent()) {
            return new ChangeLog.Coverage.Logged(
                    json.get("mark").text(), json.get("shape").text());
        }
        return new ChangeLog.Coverage.Refused(json.find("failure")
                .<Fault>map(failure -> new Fault.OfTable(FailureJson.read(json.path(), failure)))
                .orElseGet(() -> new Fault.Transient("the leader tries again to publish it")));
    }
}
