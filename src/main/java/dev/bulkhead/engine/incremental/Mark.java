package dev.bulkhead.engine.incremental;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.json.Json;
import java.io.IOException;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;

/**
 * How far a table has been copied, and for which copy that holds.
 *
 * @param scale the name of the scale that its values are on
 * @param keyed whether the rows were upserted
 */
public record Mark(Basis basis, String scale, boolean keyed, Reach reach) {

    /**
     * Digests of what the job copies.
     *
     * @param source the source's lineage
     * @param rows which rows and columns are read, and by which column
     */
    public record Basis(Set<String> source, String target, String rows) {

        /** Why a mark of this basis says nothing about a copy of the other; empty if it holds. */
        public Optional<String> differenceFrom(Basis wanted) {
            if (Collections.disjoint(source, wanted.source)) {
                return Optional.of("the source is another database");
            }
            return target.equals(wanted.target) && rows.equals(wanted.rows)
                    ? Optional.empty()
                    : Optional.of("the table's settings have changed");
        }
    }

    public void write(JsonGenerator json) throws IOException {
        Json.writeTexts("source", basis.source(), json);
        json.writeStringField("target", basis.target());
        json.writeStringField("rows", basis.rows());
        json.writeStringField("scale", scale);
        json.writeBooleanField("keyed", keyed);
        json.writeStringField("value", reach.value().orElse(null));
        json.writeStringField("gap_after", reach.gap().flatMap(Reach.Gap::after).orElse(null));
        json.writeStringField("gap_up_to", reach.gap().map(Reach.Gap::upTo).orElse(null));
    }

    public static Mark read(Json.Tree json) {
        return new Mark(
                new Basis(
                        Set.copyOf(json.get("source").texts()),
                        json.get("target").text(),
                        json.get("rows").text()),
                json.get("scale").text(),
                json.get("keyed").isTrue(),
                new Reach(
                        value(json, "value"),
                        value(json, "gap_up_to").map(upTo -> new Reach.Gap(value(json, "gap_after"), upTo))));
    }

    private static Optional<String> value(Json.Tree json, String name) {
        return json.find(name).map(Json.Tree::text);
    }
}
