package dev.bulkhead.routing.table;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.engine.work.Attempt;
import dev.bulkhead.engine.work.Work;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.routing.context.Headers;
import java.io.IOException;
import java.util.Locale;
import org.apache.camel.Message;

/** What a user's step sees of a unit of work. It holds no rows: they are read and written within the unit. */
public record TableUnit(String job, TablePath table, Kind kind) {

    public enum Kind {
        /** A small table whole, or the start, a chunk or the completion of a large one. */
        COPY,
        /** A slice of the table's changes. */
        CHANGES;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static TableUnit of(String job, Work work) {
        boolean changes = work instanceof Attempt.Owner owner && !owner.copies();
        return new TableUnit(job, work.path(), changes ? Kind.CHANGES : Kind.COPY);
    }

    public void fill(Message message) {
        message.setBody(this);
        message.setHeader(Headers.JOB, job);
        message.setHeader(Headers.TABLE, table.toString());
        message.setHeader(Headers.UNIT, kind.label());
    }

    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("job", job);
        json.writeStringField("table_path", table.toString());
        json.writeStringField("unit", kind.label());
    }
}
