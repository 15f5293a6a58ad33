package dev.bulkhead.assist.provider;

import dev.bulkhead.json.Json;
import java.io.IOException;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a server sent back, whatever that is. */
final class Reply {
    private static final Json.Tree NOTHING = new Json.Tree("", Map.of(), List.of());

    final int status;
    final HttpHeaders headers;
    final String body;
    private final Json.Tree json;

    Reply(int status, HttpHeaders headers, String body) {
        this.status = status;
        this.headers = headers;
        this.body = body;
        json = parse(body);
    }

    /** The value at a path of fields, or an empty one. A list on the way stands for its first item. */
    Json.Tree at(String... path) {
        Json.Tree value = json;
        for (String field : path) {
            value = value.items().stream().findFirst().orElse(value).find(field).orElse(NOTHING);
        }
        return value;
    }

    String text(String... path) {
        return at(path).text();
    }

    /** The pause that the server asks for, in milliseconds, in seconds or as a date. */
    Optional<Duration> retryAfter(Instant now) {
        return amount("retry-after-ms", 1)
                .or(() -> amount("retry-after", 1000))
                .or(() -> headers.firstValue("retry-after").flatMap(date -> until(date, now)));
    }

    private Optional<Duration> amount(String header, int millis) {
        return headers.firstValue(header)
                .filter(text -> text.matches("[0-9]+(\\.[0-9]+)?"))
                .map(text -> Duration.ofMillis((long) (Double.parseDouble(text) * millis)));
    }

    private static Optional<Duration> until(String date, Instant now) {
        try {
            Duration left = Duration.between(
                    now,
                    ZonedDateTime.parse(date, DateTimeFormatter.RFC_1123_DATE_TIME)
                            .toInstant());
            return Optional.of(left.isNegative() ? Duration.ZERO : left);
        } catch (DateTimeParseException noDate) {
            return Optional.empty();
        }
    }

    private static Json.Tree parse(String body) {
        try {
            return Json.read(body);
        } catch (IOException notJson) {
            return NOTHING;
        }
    }
}
