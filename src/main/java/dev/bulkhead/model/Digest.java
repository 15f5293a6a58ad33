package dev.bulkhead.model;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Short, stable stand-ins for texts that are too long, too odd or too private to be stored as they are. */
public final class Digest {
    private Digest() {}

    /** 32 hexadecimal digits. */
    public static String of(String text) {
        return java.util.UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().replace("-", "");
    }
}
