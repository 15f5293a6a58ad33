package dev.bulkhead.connector.mysql.binlog.rows;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads one column's values from the binary log.
 *
 * @param text gives a value as a copy's query would receive it, or throws an {@link IllegalArgumentException} if that
 *     cannot be told for sure
 * @param conversion if there is one, the server has to finish the work: it is a type to cast to, or a character set
 */
public record ValueReader(Function<ByteBuffer, byte[]> text, Optional<Conversion> conversion) {

    /** SQL about the bytes in a column {@code b}: their text, and whether that falls short of them. */
    public record Conversion(String text, String unfaithful) {}
}
