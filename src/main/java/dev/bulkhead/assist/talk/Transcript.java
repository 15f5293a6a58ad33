package dev.bulkhead.assist.talk;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.assist.provider.Turn;
import dev.bulkhead.json.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/**
 * A saved conversation.
 *
 * @param time of its latest turn
 * @param turns without secrets and row values
 */
public record Transcript(int number, Instant time, List<Turn> turns) {
    private static final int TITLE_LENGTH = 70;

    public List<String> requests() {
        return turns.stream()
                .filter(turn -> turn.role() == Turn.Role.USER)
                .map(Turn::text)
                .toList();
    }

    String title() {
        return opening(turns.get(0).text());
    }

    /** How a text begins, on one line. */
    public static String opening(String text) {
        String first = text.strip().replaceAll("\\s+", " ");
        return first.codePointCount(0, first.length()) <= TITLE_LENGTH
                ? first
                : first.substring(0, first.offsetByCodePoints(0, TITLE_LENGTH)) + "...";
    }

    void write(JsonGenerator json) throws IOException {
        json.writeStringField("time", time.toString());
        Json.writeObjects("turns", turns, Transcript::write, json);
    }

    private static void write(Turn turn, JsonGenerator json) throws IOException {
        json.writeStringField("role", turn.role().name().toLowerCase(Locale.ROOT));
        json.writeStringField("text", turn.text());
    }

    static Transcript read(int number, Json.Tree json) {
        List<Turn> turns = json.get("turns").map(Transcript::read);
        if (turns.isEmpty() || turns.get(0).role() != Turn.Role.USER) {
            throw new IllegalArgumentException("the user has the first turn");
        }
        return new Transcript(number, Instant.parse(json.get("time").text()), turns);
    }

    private static Turn read(Json.Tree json) {
        String text = json.get("text").text();
        if (text.isBlank()) {
            throw new IllegalArgumentException("a turn has no text");
        }
        return new Turn(Turn.Role.valueOf(json.get("role").text().toUpperCase(Locale.ROOT)), text);
    }
}
