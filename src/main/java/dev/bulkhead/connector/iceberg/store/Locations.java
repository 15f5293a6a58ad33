package dev.bulkhead.connector.iceberg.store;

import dev.bulkhead.model.Digest;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.TableIdentifier;

/** Where a table lies when no REST catalog decides. */
public final class Locations {
    /** Comes before an absolute path. */
    public static final String LOCAL = "file://";

    private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,199}");
    private static final int KEPT_LETTERS = 60;

    private Locations() {}

    public static String of(String root, TableIdentifier table) {
        return root + "/" + folder(table.namespace().toString()) + "/" + folder(table.name());
    }

    /** Any other name could lead elsewhere, or be read differently by tools that take a location for a URI. */
    public static String folder(String name) {
        if (PLAIN.matcher(name).matches()) {
            return name;
        }
        String letters = name.replaceAll("[^A-Za-z0-9]", "_");
        return "x" + letters.substring(0, Math.min(letters.length(), KEPT_LETTERS)) + "." + Digest.of(name);
    }
}
