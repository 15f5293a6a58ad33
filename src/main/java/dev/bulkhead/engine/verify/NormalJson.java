package dev.bulkhead.engine.verify;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/** Spells a JSON document so that white space, the order of members, escapes and trailing zeros make no difference. */
final class NormalJson {

    private static final JsonFactory FACTORY = new JsonFactory();

    private NormalJson() {}

    /** What is not one document, or is beyond the parser's limits, equals only the same text. */
    static String of(String document) {
        try (JsonParser parser = FACTORY.createParser(document)) {
            StringBuilder normal = new StringBuilder();
            if (parser.nextToken() != null) {
                append(parser, normal);
                if (parser.nextToken() == null) {
                    return normal.toString();
                }
            }
        } catch (IOException | NumberFormatException | ArithmeticException unreadable) {
            // Falls back to the text.
        }
        return "?" + document;
    }

    private static void append(JsonParser parser, StringBuilder out) throws IOException {
        switch (parser.currentToken()) {
            case START_OBJECT -> appendObject(parser, out);
            case START_ARRAY -> {
                out.append('[');
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    append(parser, out);
                }
                out.append(']');
            }
            case VALUE_STRING -> appendText(parser.getText(), out);
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
                out.append(parser.getDecimalValue().stripTrailingZeros()).append(',');
            default -> out.append(parser.getText()).append(',');
        }
    }

    /** Of members with one name the last counts, as in jsonb. */
    private static void appendObject(JsonParser parser, StringBuilder out) throws IOException {
        Map<String, StringBuilder> members = new TreeMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            StringBuilder value = new StringBuilder();
            members.put(parser.currentName(), value);
            parser.nextToken();
            append(parser, value);
        }
        out.append('{');
        members.forEach((name, value) -> {
            appendText(name, out);
            out.append(value);
        });
        out.append('}');
    }

    private static void appendText(String text, StringBuilder out) {
        out.append('"').append(text.length()).append(':').append(text);
    }
}
