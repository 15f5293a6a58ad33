package dev.bulkhead.connector.file.source.value;

/**
 * What a text stands for.
 *
 * @param kinds the {@link Kinds} that hold it, other than text
 * @param spelled as the narrowest of those spells it
 */
public record Value(int kinds, String spelled) {

    static final Value NONE = new Value(0, "");

    public boolean isNone() {
        return kinds == 0;
    }
}
