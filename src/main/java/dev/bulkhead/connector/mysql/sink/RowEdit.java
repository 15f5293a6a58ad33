package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.server.Syntax;
import java.util.List;
import java.util.StringJoiner;

/**
 * What a {@link MySqlEditor} does to each row that it finds.
 *
 * @param form of rows that hold an identity, and then a value for each assigned column
 * @param kept columns that are set to what they hold, since the server would otherwise stamp them with the time
 */
record RowEdit(boolean deletes, RowForm form, List<String> assigned, List<String> kept) {

    /** {@code alias} stands before each of the target's columns, and {@code values} are SQL. */
    String assignments(String alias, List<String> values) {
        StringJoiner all = new StringJoiner(", ");
        for (int at = 0; at < assigned.size(); at++) {
            all.add(alias + Syntax.NAMES.quote(assigned.get(at)) + " = " + values.get(at));
        }
        kept.forEach(name -> all.add(alias + Syntax.NAMES.quote(name) + " = " + alias + Syntax.NAMES.quote(name)));
        return all.toString();
    }
}
