package dev.bulkhead.connector.kafka.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowValues;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Parses keys or values, and takes off the wrapping of Kafka Connect's {@code JsonConverter}. One thread uses it. */
final class Documents {
    /** The text, its strings and its rows are all alive at once. */
    static final int MOST_BYTES = Batch.MAX_ROW_BYTES / 2;

    private static final int MOST_TOKENS = 1_000_000;
    static final int MOST_DEPTH = 200;
    static final int MOST_DIGITS = 150_000;

    private static final int REGISTRY_PREFIX = 5;
    private static final byte[] PAYLOAD = ",\"payload\":".getBytes(UTF_8);

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(MOST_BYTES)
                    .maxNumberLength(MOST_DIGITS)
                    .maxNestingDepth(MOST_DEPTH)
                    .maxTokenCount(MOST_TOKENS)
                    .build())
            .build();

    /** @param schema {@link Node#NULL} if it has none. It is the same object for as long as it stays the same */
    record Document(Node schema, Node payload) {}

    private final Set<String> unopened;
    private Node schema = Node.NULL;

    /** All that came before the last payload. A schema is most of its message, and hardly ever changes. */
    private byte[] opening = {};

    /** @param unopened the fields whose objects and arrays are passed over, and seem empty */
    Documents(Set<String> unopened) {
        this.unopened = unopened;
    }

    Document read(byte[] bytes) {
        int known = opening.length;
        if (known > 0
                && bytes.length > known + 1
                && bytes[bytes.length - 1] == '}'
                && Arrays.equals(bytes, 0, known, opening, 0, known)) {
            try {
                return new Document(schema, parse(bytes, known, bytes.length - 1));
            } catch (Flaw unusual) {
                opening = new byte[0];
            }
        }
        Node root = parse(bytes, start(bytes), bytes.length);
        Node given = root.get("schema");
        boolean wrapped = given.isNull() ? root.get("payload").isObject() : given.has("type") && root.has("payload");
        if (root.names().size() != 2 || !root.has("schema") || !wrapped) {
            return new Document(Node.NULL, root);
        } else if (given.isNull()) {
            return new Document(Node.NULL, root.get("payload"));
        }
        schema = given.isSpelledLike(schema) ? schema : given;
        int end = Math.min(given.end() + PAYLOAD.length, bytes.length);
        opening = Arrays.copyOf(bytes, Arrays.equals(bytes, given.end(), end, PAYLOAD, 0, PAYLOAD.length) ? end : 0);
        return new Document(schema, root.get("payload"));
    }

    /** Behind a byte order mark, or behind the number by which a schema registry knows a JSON Schema. */
    private static int start(byte[] bytes) {
        if (bytes.length > REGISTRY_PREFIX && bytes[0] == 0) {
            if (bytes[REGISTRY_PREFIX] != '{') {
                throw new Flaw(
                        "is not JSON, and starts like Avro or Protobuf from a schema registry",
                        "Have its producer write JSON, as Kafka Connect does with its JsonConverter");
            }
            return REGISTRY_PREFIX;
        }
        return bytes.length > 2 && bytes[0] == (byte) 0xef && bytes[1] == (byte) 0xbb && bytes[2] == (byte) 0xbf
                ? 3
                : 0;
    }

    private Node parse(byte[] bytes, int from, int to) {
        if (bytes.length > MOST_BYTES) {
            throw new Flaw(
                    "takes more than " + (MOST_BYTES >> 20) + " MB, the limit with this much memory",
                    "A message may take a sixteenth of the heap, which JAVA_OPTS=-Xmx4g raises");
        } else if (!RowValues.isUnicode(bytes, from, to - from)) {
            throw new Flaw("is not UTF-8", "Have its producer write JSON in UTF-8");
        }
        try (JsonParser json = FACTORY.createParser(bytes, from, to - from)) {
            if (json.nextToken() == null) {
                throw new Flaw("is empty", Flaw.FORMAT);
            }
            Node root = value(json, bytes, from, true);
            if (json.nextToken() != null) {
                throw new Flaw("has more than one JSON value", "Have its producer send each as a message of its own");
            }
            return root;
        } catch (StreamConstraintsException excessive) {
            throw new Flaw(
                    "has more than " + MOST_TOKENS + " names and values, " + MOST_DEPTH + " levels, or " + MOST_DIGITS
                            + " digits in a number",
                    "Have its producer send smaller messages");
        } catch (JsonProcessingException malformed) {
            long at = malformed.getLocation() == null
                    ? 0
                    : malformed.getLocation().getByteOffset();
            throw new Flaw("is not valid JSON, from about byte " + (from + Math.max(0, at)) + " on", Flaw.FORMAT);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private Node value(JsonParser json, byte[] bytes, int base, boolean opened) throws IOException {
        return switch (json.currentToken()) {
            case START_OBJECT, START_ARRAY -> nested(json, bytes, base, opened);
            case VALUE_STRING -> new Node(Node.Sort.STRING, json.getText());
            case VALUE_TRUE, VALUE_FALSE -> new Node(Node.Sort.BOOLEAN, json.getText());
            case VALUE_NULL -> Node.NULL;
            default -> new Node(Node.Sort.NUMBER, json.getText());
        };
    }

    private Node nested(JsonParser json, byte[] bytes, int base, boolean opened) throws IOException {
        int from = base + (int) json.currentTokenLocation().getByteOffset();
        boolean object = json.currentToken() == JsonToken.START_OBJECT;
        List<String> names = new ArrayList<>();
        List<Node> items = new ArrayList<>();
        if (!opened) {
            json.skipChildren();
        } else if (object) {
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                names.add(name);
                items.add(value(json, bytes, base, !unopened.contains(name)));
            }
        } else {
            while (json.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(json, bytes, base, true));
            }
        }
        int to = base + (int) json.currentLocation().getByteOffset();
        return new Node(object ? Node.Sort.OBJECT : Node.Sort.ARRAY, names, items, bytes, from, to);
    }
}
