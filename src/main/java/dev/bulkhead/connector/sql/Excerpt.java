package dev.bulkhead.connector.sql;

/** A value as a message shows it. */
public final class Excerpt {

    private static final int SHOWN_LETTERS = 60;

    private Excerpt() {}

    public static String of(String value) {
        return value.length() <= SHOWN_LETTERS
                ? value
                : value.substring(0, value.offsetByCodePoints(0, SHOWN_LETTERS / 2)) + "…";
    }
}
