package dev.bulkhead.model;

/** A table's name as its catalog spells it. In MySQL, {@code schema} is the database. */
public record TablePath(String schema, String table) implements Comparable<TablePath> {

    /** Another name in the same schema. */
    public TablePath sibling(String name) {
        return new TablePath(schema, name);
    }

    /** Written out, since every change is looked up by its table, and the quick compiler makes little of a record's own. */
    @Override
    public boolean equals(Object other) {
        return other instanceof TablePath that && table.equals(that.table) && schema.equals(that.schema);
    }

    @Override
    public int hashCode() {
        return 31 * schema.hashCode() + table.hashCode();
    }

    @Override
    public int compareTo(TablePath other) {
        int bySchema = schema.compareTo(other.schema);
        return bySchema != 0 ? bySchema : table.compareTo(other.table);
    }

    /** The {@code table_path} that users see: a part that holds a dot or a quote stands in double quotes. */
    @Override
    public String toString() {
        return schema.isEmpty() ? spell(table) : spell(schema) + "." + spell(table);
    }

    private static String spell(String part) {
        return part.indexOf('.') < 0 && part.indexOf('"') < 0 ? part : '"' + part.replace("\"", "\"\"") + '"';
    }
}
