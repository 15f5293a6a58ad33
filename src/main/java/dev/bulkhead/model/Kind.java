package dev.bulkhead.model;

/** The families of values that pass between systems, each with its spelling in {@link RowFormat#TEXT}. */
public enum Kind {
    /** {@code t} or {@code f}. */
    BOOLEAN,
    /** Signed, 16 bits. An unsigned type takes the next kind that holds it. */
    SMALLINT,
    INTEGER,
    BIGINT,
    /** Plain digits, {@code NaN}, {@code Infinity} or {@code -Infinity}. */
    DECIMAL,
    /** Digits that read back as the same 32-bit number, with or without an exponent; specials as for decimals. */
    REAL,
    DOUBLE,
    /** Text whose trailing spaces are padding. */
    CHAR,
    VARCHAR,
    /** A backslash, {@code x}, and two hexadecimal digits for each byte. */
    BINARY,
    VARBINARY,
    /** Ones and zeros. */
    BIT,
    VARBIT,
    /** {@code 2024-03-01}, proleptic Gregorian; {@code 0044-03-15 BC}; {@code infinity} or {@code -infinity}. */
    DATE,
    /** {@code 13:45:00.123}, up to {@code 24:00:00}. */
    TIME,
    /** Like a time, with a sign and any number of hours: {@code -838:59:59}. */
    DURATION,
    /** {@code 2024-03-01 13:45:00.123}; {@code BC} comes last; infinite as for dates. */
    TIMESTAMP,
    /** A timestamp in UTC, with {@code +00} after the time. */
    INSTANT,
    UUID,
    JSON,
    /** Anything else that has a faithful text form: arrays, ranges, addresses. Other systems keep that text. */
    OTHER,
    /** A type without a text form. Its table fails unless the column is left out. */
    UNSUPPORTED;

    public boolean isInteger() {
        return this == SMALLINT || this == INTEGER || this == BIGINT;
    }

    public boolean isNumber() {
        return isInteger() || this == DECIMAL || this == REAL || this == DOUBLE;
    }

    public boolean isText() {
        return this == CHAR || this == VARCHAR;
    }

    public boolean isBytes() {
        return this == BINARY || this == VARBINARY;
    }

    public boolean isDated() {
        return this == DATE || this == TIMESTAMP || this == INSTANT;
    }

    public boolean isBits() {
        return this == BIT || this == VARBIT;
    }
}
