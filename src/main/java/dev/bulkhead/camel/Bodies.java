package dev.bulkhead.camel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.job.TablePattern;
import dev.bulkhead.model.RowKind;
import dev.bulkhead.routing.context.Headers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.apache.camel.WrappedFile;
import org.jspecify.annotations.Nullable;

/** Finds the rows in a message. What it cannot understand is an {@link IllegalArgumentException}, whose message is a clause. */
record Bodies(EndpointOptions options, Message message) {

    private static final int MAX_MEGABYTES = 64;
    private static final Set<String> ENVELOPE = Set.of("table", "op", "copied", "before", "row");

    static RowKind kind(String name) {
        return switch (name.strip().toLowerCase(Locale.ROOT)) {
            case "insert", "upsert" -> RowKind.INSERT;
            case "update" -> RowKind.UPDATE;
            case "delete" -> RowKind.DELETE;
            case "truncate" -> RowKind.TRUNCATE;
            default -> throw new IllegalArgumentException("must be upsert, insert, update, delete or truncate");
        };
    }

    List<Write> writes() {
        Object body = message.getBody();
        List<Write> writes = new ArrayList<>();
        if (body instanceof Iterable<?> items && !(body instanceof Path)) {
            items.forEach(item -> add(item, false, writes));
        } else if (body instanceof InputStream || body instanceof WrappedFile || body instanceof StreamCache) {
            add(read(), true, writes);
        } else {
            add(body, true, writes);
        }
        return writes;
    }

    private byte[] read() {
        try {
            byte[] bytes = message.getBody(InputStream.class).readNBytes((MAX_MEGABYTES << 20) + 1);
            if (message.getBody() instanceof StreamCache cache) {
                cache.reset();
            }
            return bytes;
        } catch (IOException e) {
            throw new IllegalArgumentException("its body cannot be read (" + e.getMessage() + ")", e);
        }
    }

    /** {@code alone} says that it is the whole body, which the headers about one row describe. */
    private void add(@Nullable Object item, boolean alone, List<Write> writes) {
        if (item instanceof Change change) {
            if (options.kind().isPresent()) {
                throw new IllegalArgumentException(
                        "a consumed change has its own kind; remove the option kind, or send its values()");
            }
            writes.add(new Write.Typed(change));
        } else if (item instanceof Map<?, ?> map) {
            writes.add(loose(row(map), alone));
        } else if (item instanceof CharSequence || item instanceof byte[]) {
            List<Map<String, @Nullable Object>> rows = JsonRows.read(text(item));
            rows.forEach(row -> writes.add(loose(row, alone && rows.size() == 1)));
        } else {
            throw new IllegalArgumentException("it holds "
                    + (item == null ? "null" : "a " + item.getClass().getName())
                    + "; send a consumed change, a map, a list of these, or JSON text");
        }
    }

    private static String text(Object item) {
        if ((item instanceof byte[] bytes ? bytes.length : item.toString().length()) > MAX_MEGABYTES << 20) {
            throw new IllegalArgumentException(
                    "its JSON is larger than the limit of " + MAX_MEGABYTES + " MB; split it");
        }
        try {
            return item instanceof byte[] bytes
                    ? UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString()
                    : item.toString();
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("its bytes are not UTF-8; convert the body to text first", e);
        }
    }

    private Write loose(Map<String, @Nullable Object> row, boolean alone) {
        if (ENVELOPE.containsAll(row.keySet())
                && row.get("copied") instanceof Boolean
                && row.containsKey("table")
                && row.containsKey("op")) {
            return new Write.Loose(
                    Optional.of(named("its table", word(row.get("table")), TablePattern::parse)),
                    options.kind().orElseGet(() -> named("its op", word(row.get("op")), Bodies::kind)),
                    part(row.get("row")),
                    part(row.get("before")));
        }
        return new Write.Loose(
                options.table().isPresent()
                        ? Optional.empty()
                        : header(Headers.TARGET, TablePattern::parse)
                                .or(() -> header(Headers.TABLE, TablePattern::parse)),
                options.kind().or(() -> header(Headers.KIND, Bodies::kind)).orElse(RowKind.INSERT),
                row,
                alone
                        ? header(Headers.OLD_KEY, text -> part(new JsonRows.Nested(text)))
                                .orElse(Map.of())
                        : Map.of());
    }

    private static String word(@Nullable Object value) {
        return value instanceof JsonRows.Quoted string ? string.text() : String.valueOf(value);
    }

    private static Map<String, @Nullable Object> part(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return row(map);
        } else if (value instanceof JsonRows.Nested nested && nested.text().startsWith("{")) {
            return JsonRows.read(nested.text()).get(0);
        } else if (value != null) {
            throw new IllegalArgumentException("a row must be an object of values by their columns' names");
        }
        return Map.of();
    }

    private static Map<String, @Nullable Object> row(Map<?, ?> map) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        map.forEach((name, value) -> row.put(String.valueOf(name), value));
        return row;
    }

    private <T> Optional<T> header(String name, Function<String, T> reader) {
        return Optional.ofNullable(message.getHeader(name, String.class))
                .map(text -> named("the header " + name, text, reader));
    }

    private static <T> T named(String what, String text, Function<String, T> reader) {
        try {
            return reader.apply(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(what + " " + e.getMessage(), e);
        }
    }
}
