package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.model.DataType;

/**
 * A column of a target.
 *
 * @param nativeType spelled as the same connector's source would spell it, so that equal types can be told
 * @param computed whether the database computes it and accepts no value
 * @param required whether an insert that leaves it out is sure to fail
 * @param caseBlind whether it takes some different texts for equal, as with other case, accents or trailing spaces
 */
public record TargetColumn(
        String name, DataType type, String nativeType, boolean computed, boolean required, boolean caseBlind) {

    public static TargetColumn of(String name, DataType type, String nativeType) {
        return new TargetColumn(name, type, nativeType, false, false, false);
    }
}
