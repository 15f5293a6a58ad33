package dev.bulkhead.connector.sql;

import java.util.Optional;

/** A source's column, as the conditions of a {@link FilterSql} compare it with values. */
public interface Operand {

    /** The column in SQL. */
    String sql();

    /** Whether the value can be stated in the column's type. If not, no row has it. */
    boolean admits(String value);

    /** A literal or a parameter for a value that it admits. Calls come in the order of the statement's text. */
    String value(String value);

    /** A form of the column that tells apart the values which its own equality takes for the same. */
    default Optional<Operand> exact() {
        return Optional.empty();
    }

    /** {@code operator} is one of SQL's four for order. */
    default String compare(String operator, String value) {
        return sql() + " " + operator + " " + value(value);
    }

    default String isNull() {
        return sql() + " IS NULL";
    }
}
