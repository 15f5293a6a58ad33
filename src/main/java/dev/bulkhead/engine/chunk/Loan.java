package dev.bulkhead.engine.chunk;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.engine.cluster.Mail;
import dev.bulkhead.engine.table.Settlement;
import dev.bulkhead.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;

/** One chunk of a tender, in another worker's hands. */
record Loan(String tender, int chunk) {
    static final Mail<Loan> GRANTED = new Mail<>("chunk-lent", Loan::write, Loan::read);
    static final Mail<Settled> SETTLED = new Mail<>("chunk-settled", Settled::write, Settled::read);

    record Settled(Loan loan, Settlement how) {
        private void write(JsonGenerator json) throws IOException {
            loan.write(json);
            if (how instanceof Settlement.Committed commit) {
                json.writeNumberField("rows", commit.rows());
                json.writeNumberField("ms", commit.time().toMillis());
                json.writeArrayFieldStart("nulled");
                for (Map.Entry<String, Long> column : commit.nulled().entrySet()) {
                    json.writeStartObject();
                    json.writeStringField("column", column.getKey());
                    json.writeNumberField("count", column.getValue());
                    json.writeEndObject();
                }
                json.writeEndArray();
            } else {
                json.writeBooleanField("undone", how instanceof Settlement.Undone);
            }
        }

        private static Map<String, Long> nulled(Json.Tree json) {
            return json.get("nulled").items().stream()
                    .collect(Collectors.toMap(
                            column -> column.get("column").text(),
                            column -> column.get("count").number()));
        }

        private static Settled read(Json.Tree json) {
            return new Settled(
                    Loan.read(json),
                    json.find("rows")
                            .<Settlement>map(rows -> new Settlement.Committed(
                                    rows.number(),
                                    Duration.ofMillis(json.get("ms").number()),
                                    nulled(json)))
                            .orElseGet(() ->
                                    json.get("undone").isTrue() ? new Settlement.Undone() : new Settlement.Unknown()));
        }
    }

    private void write(JsonGenerator json) throws IOException {
        json.writeStringField("tender", tender);
        json.writeNumberField("chunk", chunk);
    }

    private static Loan read(Json.Tree json) {
        return new Loan(json.get("tender").text(), (int) json.get("chunk").number());
    }
}
