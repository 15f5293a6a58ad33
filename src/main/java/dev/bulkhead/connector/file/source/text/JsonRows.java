package dev.bulkhead.connector.file.source.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.bulkhead.connector.file.source.folder.DataFile;
import dev.bulkhead.connector.file.source.folder.Names;
import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads JSON Lines: an object on each line, whose keys are columns. */
public final class JsonRows implements Rows {

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Lines.MOST_LETTERS)
                    .maxNumberLength(200_000)
                    .build())
            .build();

    private final DataFile file;
    private final Lines lines;
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> bySpelling = new HashMap<>();
    private final Map<String, Integer> byName = new HashMap<>();
    private final BitSet given = new BitSet();

    /** @param known the columns that come first, whichever keys the part starts with */
    public JsonRows(Part part, Charset charset, List<String> known) throws IOException {
        file = part.file();
        List<String> spellings = file.written()
                .map(sink -> sink.columns().stream().map(Column::name).toList())
                .orElse(known);
        for (int at = 0; at < known.size(); at++) {
            bySpelling.put(spellings.get(at), place(known.get(at)));
        }
        lines = new Lines(part, charset);
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public boolean next(Row row) throws IOException {
        String line;
        do {
            row.begin(lines.number());
            line = lines.line();
        } while (line != null && line.isBlank());
        if (line == null) {
            return false;
        } else if (line.length() > Lines.MOST_LETTERS) {
            row.spoil("has more than " + Lines.MOST_LETTERS + " characters", line);
            return true;
        }
        int known = names.size();
        char[] letters = line.toCharArray();
        String fault;
        try (JsonParser json = FACTORY.createParser(letters)) {
            fault = read(json, letters, row);
        } catch (JsonProcessingException malformed) {
            fault = "is not one whole JSON object"
                    + (malformed.getLocation() == null
                            ? ""
                            : ", from character " + malformed.getLocation().getColumnNr() + " on");
        }
        if (fault != null) {
            row.spoil(fault, line);
            names.subList(known, names.size()).clear();
            bySpelling.values().removeIf(place -> place >= known);
            byName.values().removeIf(place -> place >= known);
        }
        return true;
    }

    /** Returns what is wrong with the line, if anything. */
    private @Nullable String read(JsonParser json, char[] line, Row row) throws IOException {
        if (json.nextToken() != JsonToken.START_OBJECT) {
            return "is no JSON object; each row has to be one, on a line of its own";
        }
        given.clear();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            int place = place(key);
            if (given.get(place)) {
                return "has the key " + names.get(place) + " twice";
            }
            given.set(place);
            JsonToken token = json.nextToken();
            if (token.isStructStart()) {
                int from = (int) json.currentTokenLocation().getCharOffset();
                json.skipChildren();
                row.set(
                        place,
                        Row.Form.NESTED,
                        line,
                        from,
                        (int) json.currentLocation().getCharOffset() - from);
            } else if (token == JsonToken.VALUE_NULL && isWrittenJson(place)) {
                row.set(place, Row.Form.NESTED, json.getTextCharacters(), 0, json.getTextLength());
            } else if (token != JsonToken.VALUE_NULL) {
                Row.Form form = token == JsonToken.VALUE_STRING ? Row.Form.STRING : Row.Form.LITERAL;
                row.set(place, form, json.getTextCharacters(), json.getTextOffset(), json.getTextLength());
            }
        }
        return json.nextToken() == null ? null : "has more than one JSON value";
    }

    /** A file sink leaves the key out for NULL, so there a null is JSON's own. */
    private boolean isWrittenJson(int place) {
        return file.written()
                .filter(sink -> place < sink.columns().size()
                        && sink.columns().get(place).type().kind() == Kind.JSON)
                .isPresent();
    }

    private int place(String key) {
        Integer place = bySpelling.get(key);
        if (place == null) {
            place = byName.computeIfAbsent(Names.fold(key), first -> {
                names.add(Names.tidy(key).isEmpty() ? CsvStyle.numbered(names.size()) : Names.tidy(key));
                return names.size() - 1;
            });
            bySpelling.put(key, place);
            if (names.size() > MOST_COLUMNS) {
                throw Refusal.ofTable(
                        file.label() + " has more than " + MOST_COLUMNS + " different keys",
                        "Put the keys that vary into a nested object, which becomes one JSON column");
            }
        }
        return place;
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }
}
