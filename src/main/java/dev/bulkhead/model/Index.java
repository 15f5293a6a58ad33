package dev.bulkhead.model;

import java.util.List;

/**
 * A primary key, unique key or other index.
 *
 * @param columns the columns that it involves, key columns first and in order
 * @param portable whether it is an ordinary index on just these columns and all rows, which any system can build
 * @param constraint whether {@code sql} is a table constraint rather than the tail of a {@code CREATE INDEX}
 * @param sql its definition without its own or its table's name, for servers of the source's kind; empty where the
 *     columns say it all
 */
public record Index(
        String name, List<String> columns, boolean unique, boolean portable, boolean constraint, String sql) {

    public static Index plain(String name, List<String> columns, boolean unique) {
        return new Index(name, columns, unique, true, false, "");
    }
}
