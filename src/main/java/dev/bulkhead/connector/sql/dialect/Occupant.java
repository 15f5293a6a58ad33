package dev.bulkhead.connector.sql.dialect;

/** What holds a target's name. */
public sealed interface Occupant {

    record Table(ExistingTable table) implements Occupant {}

    /** Something that cannot take rows; {@code kind} is a noun such as "view" or "type". */
    record Other(String kind) implements Occupant {}
}
