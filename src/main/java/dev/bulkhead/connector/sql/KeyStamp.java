package dev.bulkhead.connector.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.UUID;
import java.util.stream.Stream;

/** Marks a range with the key for which it was cut, since under another type or collation it holds other rows. */
public final class KeyStamp {
    private KeyStamp() {}

    /** A comment to stand before the range. {@code traits} are all that decides the order of the key's values. */
    public static String of(Stream<String> traits) {
        return "/* key " + UUID.nameUUIDFromBytes(traits.collect(joining("\0")).getBytes(UTF_8)) + " */ ";
    }
}
