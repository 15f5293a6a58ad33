package dev.bulkhead.routing.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.json.FailureJson;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.JobEvent;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.routing.table.TableUnit;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.function.Function;
import org.apache.camel.CamelContext;
import org.apache.camel.support.SimpleTypeConverter;

/** Lets Bulkhead's typed bodies turn into JSON wherever an endpoint asks for text or bytes. */
public final class JsonBodies {

    private JsonBodies() {}

    static void install(CamelContext context) {
        add(context, TableUnit.class, unit -> Json.line(unit::writeFields));
        add(context, JobEvent.class, JsonBodies::of);
    }

    public static String of(JobEvent event) {
        return Json.line(json -> writeFields(event, json));
    }

    public static <T> void add(CamelContext context, Class<T> body, Function<T, String> json) {
        convert(context, body, String.class, json);
        convert(context, body, byte[].class, json.andThen(text -> text.getBytes(UTF_8)));
        convert(context, body, InputStream.class, json.andThen(text -> new ByteArrayInputStream(text.getBytes(UTF_8))));
    }

    public static <F> void convert(CamelContext context, Class<F> from, Class<?> to, Function<F, ?> how) {
        context.getTypeConverterRegistry()
                .addTypeConverter(
                        to,
                        from,
                        new SimpleTypeConverter(false, (type, exchange, value) -> how.apply(from.cast(value))));
    }

    private static void writeFields(JobEvent event, JsonGenerator json) throws IOException {
        json.writeStringField("event", Listeners.label(event.type()));
        json.writeStringField("job", event.job());
        json.writeStringField("time", event.time().toString());
        json.writeStringField("status", event.status().name());
        json.writeStringField("table_path", Objects.toString(event.table(), null));
        json.writeStringField("message", event.message());
        json.writeNumberField("rows", event.rows());
        TableFailure failure = event.failure();
        if (failure != null) {
            json.writeObjectFieldStart("failure");
            FailureJson.writeFields(failure, json);
            json.writeEndObject();
        }
    }
}
