package dev.bulkhead.model;

import java.util.List;

/**
 * Something that a server of the source's kind needs before it can hold a table: an extension, an enum, a domain.
 *
 * @param create the statement that makes it
 * @param refinements further statements, without which it still holds the same values
 */
public record Prerequisite(Sort sort, TablePath name, String create, List<String> refinements) {

    public enum Sort {
        EXTENSION,
        COLLATION,
        TYPE
    }
}
