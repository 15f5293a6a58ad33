package dev.bulkhead.connector.mysql.log.ddl;

/**
 * What a statement gives as a column's default.
 *
 * @param text a string's value, a number, digits, or the decimal places of the current time
 */
record Literal(Sort sort, String text) {
    static final Literal NULL = new Literal(Sort.NULL, "");

    enum Sort {
        NULL,
        STRING,
        NUMBER,
        HEX,
        BITS,
        NOW,
        EXPRESSION
    }
}
