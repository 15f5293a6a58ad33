package dev.bulkhead.job;

import dev.bulkhead.option.ScalarType;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Connector;

/** A table of the user's that gets summaries or dead letters. {@code table} is a plain or schema-qualified identifier. */
public record ReportTable(Connector connector, Address address, String table) {

    public static final ScalarType.Text NAME = new ScalarType.Text(
            "[A-Za-z_]\\w{0,62}(\\.[A-Za-z_]\\w{0,62})?", "table or schema.table, in letters, digits and underscores");

    /** In standard SQL, which is all that is known of other databases, only a quoted name starts with an underscore. */
    public String sqlName() {
        return connector.isFallback() ? table.replaceAll("\\b_\\w*", "\"$0\"") : table;
    }
}
