package dev.bulkhead.connector.iceberg.data;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.UUID;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** Values as Iceberg holds them inside: days for a date, microseconds for a time, a buffer for bytes. */
public final class Row implements StructLike {
    private static final int OVERHEAD = 96;
    private static final int PER_VALUE = 40;

    private final @Nullable Object[] values;

    public Row(int size) {
        values = new Object[size];
    }

    public static Row of(StructLike other) {
        Row row = new Row(other.size());
        for (int at = 0; at < row.size(); at++) {
            row.set(at, other.get(at, Object.class));
        }
        return row;
    }

    /** The values at these places; NULL for a negative one. */
    public Row pick(int[] places) {
        Row picked = new Row(places.length);
        for (int at = 0; at < places.length; at++) {
            picked.values[at] = places[at] < 0 ? null : values[places[at]];
        }
        return picked;
    }

    public @Nullable Object get(int place) {
        return values[place];
    }

    /** Roughly the memory that it takes in a collection. */
    public long weight() {
        long bytes = OVERHEAD + (long) PER_VALUE * values.length;
        for (Object value : values) {
            if (value instanceof String text) {
                bytes += 2L * text.length();
            } else if (value instanceof ByteBuffer buffer) {
                bytes += buffer.capacity();
            }
        }
        return bytes;
    }

    /** Wide enough to tell billions of keys apart. */
    long longHash() {
        long hash = 0;
        for (Object value : values) {
            if (value instanceof String text) {
                for (int at = 0; at < text.length(); at++) {
                    hash = mix(hash + text.charAt(at));
                }
            } else if (value instanceof ByteBuffer bytes) {
                for (int at = bytes.position(); at < bytes.limit(); at++) {
                    hash = mix(hash + bytes.get(at));
                }
            } else if (value instanceof UUID id) {
                hash = mix(hash + id.getMostSignificantBits()) + id.getLeastSignificantBits();
            } else if (value instanceof BigDecimal number) {
                hash += number.unscaledValue().longValue();
            } else {
                hash += value instanceof Long number ? number : Objects.hashCode(value);
            }
            hash = mix(hash);
        }
        return hash;
    }

    private static long mix(long bits) {
        long spread = (bits + 1) * 0x9E3779B97F4A7C15L;
        return spread ^ (spread >>> Integer.SIZE);
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public <T> @Nullable T get(int place, Class<T> type) {
        return type.cast(values[place]);
    }

    @Override
    public <T> void set(int place, @Nullable T value) {
        values[place] = value;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Row that && Arrays.equals(values, that.values);
    }

    /** The usual factor of 31 would give most keys of two small numbers the same few codes. */
    @Override
    public int hashCode() {
        int hash = 0;
        for (Object value : values) {
            hash = hash * 0x9E3779B1 + Objects.hashCode(value);
        }
        return hash;
    }
}
