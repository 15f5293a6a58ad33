package dev.bulkhead.connector.file.source.value;

/** The two ways to read a column whose values are spelled as somewhere in the world. A column has numbers or dates, never both. */
public enum Reading {
    /** A decimal point, or the day before the month. */
    FIRST,
    /** A decimal comma, or the month before the day. */
    SECOND;

    public Reading other() {
        return this == FIRST ? SECOND : FIRST;
    }
}
