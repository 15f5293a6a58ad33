package dev.bulkhead.connector.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.bulkhead.model.Digest;
import dev.bulkhead.model.ForeignKey;
import dev.bulkhead.model.TablePath;
import java.util.Collection;

/**
 * A database's rules for names.
 *
 * @param mark the character that encloses a name
 * @param maxLength the longest name, counted in {@code unit}
 */
public record Identifiers(String mark, int maxLength, Unit unit) {

    private static final int DIGEST_LETTERS = 8;

    public enum Unit {
        UTF8_BYTES,
        CHARACTERS
    }

    public Identifiers(String mark, int maxBytes) {
        this(mark, maxBytes, Unit.UTF8_BYTES);
    }

    public String quote(String name) {
        return mark + name.replace(mark, mark + mark) + mark;
    }

    public String quote(TablePath path) {
        return path.schema().isEmpty() ? quote(path.table()) : quote(path.schema()) + "." + quote(path.table());
    }

    public String list(Collection<String> names) {
        return names.stream().map(this::quote).collect(joining(", "));
    }

    /** Shortens a name that is too long. It then ends in a digest of the whole, so similar names stay apart. */
    public String fit(String name) {
        if (length(name) <= maxLength) {
            return name;
        }
        String head = name.substring(0, Math.min(name.length(), maxLength));
        while (length(head) > maxLength - DIGEST_LETTERS - 1
                || Character.isHighSurrogate(head.charAt(head.length() - 1))) {
            head = head.substring(0, head.length() - 1);
        }
        return head + "_" + Digest.of(name).substring(0, DIGEST_LETTERS);
    }

    /** A name for a table of Bulkhead's own, which is the same whenever the purpose is. */
    public String internal(String purpose) {
        return "_bulkhead_" + Digest.of(purpose).substring(0, 16);
    }

    /** The standard clause that adds a foreign key to a table. */
    public String addForeignKey(TablePath table, ForeignKey key) {
        return "ALTER TABLE " + quote(table) + " ADD CONSTRAINT " + quote(key.name()) + " FOREIGN KEY ("
                + list(key.columns())
                + ") REFERENCES " + quote(key.parent()) + " (" + list(key.parentColumns()) + ")"
                + (key.matchFull() ? " MATCH FULL" : "") + " ON UPDATE " + key.onUpdate() + " ON DELETE "
                + key.onDelete();
    }

    private int length(String name) {
        return unit == Unit.CHARACTERS ? name.length() : name.getBytes(UTF_8).length;
    }
}
