package dev.bulkhead.http;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A request that has been let in. Its body is empty unless it is a POST. */
record Call(URI uri, String body, Keys.Right right) {

    /** The body as an object, which has no fields if there is none. */
    Json.Tree json() throws Rejection {
        String text = body.strip();
        try {
            if (text.isEmpty() || text.startsWith("{")) {
                return Json.read(text.isEmpty() ? "{}" : text);
            }
        } catch (IOException malformed) {
            // The same answer as for JSON of another kind.
        }
        throw new Rejection(HTTP_BAD_REQUEST, "The body must be a JSON object, or empty.");
    }

    Map<String, String> query() {
        Map<String, String> parameters = new HashMap<>();
        for (String pair : Objects.requireNonNullElse(uri.getRawQuery(), "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (!pair.isEmpty()) {
                parameters.put(
                        URLDecoder.decode(parts[0], UTF_8),
                        parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "");
            }
        }
        return parameters;
    }

    /** Refuses a query that has other parameters than these. */
    Map<String, String> queryOf(String... names) throws Rejection {
        Map<String, String> given = query();
        if (!Set.of(names).containsAll(given.keySet())) {
            throw new Rejection(HTTP_BAD_REQUEST, "This path's query takes only " + String.join(" and ", names) + ".");
        }
        return given;
    }
}
