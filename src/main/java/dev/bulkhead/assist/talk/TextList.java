package dev.bulkhead.assist.talk;

import dev.bulkhead.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A document that is a list of texts. */
record TextList(Home home, String name) {
    List<String> read() throws IOException {
        return home.read(
                        name + ".json",
                        json -> Home.list(json, name).stream()
                                .map(TextList::text)
                                .toList())
                .orElse(List.of());
    }

    private static String text(Json.Tree item) {
        if (item.text().isBlank()) {
            throw new IllegalArgumentException("an item is no text");
        }
        return item.text();
    }

    /** Edits the list as it is now, whatever other processes have made of it. Returns whether that changed it. */
    boolean change(Consumer<List<String>> edit) throws IOException {
        return home.locked(() -> {
            List<String> before = read();
            List<String> texts = new ArrayList<>(before);
            edit.accept(texts);
            if (texts.equals(before)) {
                return false;
            }
            home.write(name + ".json", json -> Json.writeTexts(name, texts, json));
            return true;
        });
    }
}
