package dev.bulkhead.connector.postgres.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.postgres.server.ServerText;
import dev.bulkhead.plugin.TableChangedException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the log says of a relation's structure at the time of a change.
 *
 * @param full whether it has old rows whole
 */
record Announcement(boolean full, List<Item> items) {
    /** One column, and whether an old row has it. */
    record Item(String name, long type, int modifier, boolean identifying) {}

    /** Reads the part of pgoutput's Relation message that follows the relation's name. */
    static Announcement read(byte[] layout, Optional<ServerText> text) throws TableChangedException {
        try {
            ByteBuffer message = ByteBuffer.wrap(layout);
            boolean full = message.get() == 'f';
            List<Item> items = new ArrayList<>();
            for (int left = message.getShort(); left > 0; left--) {
                boolean identifying = (message.get() & 1) != 0;
                items.add(new Item(
                        name(message, text), Integer.toUnsignedLong(message.getInt()), message.getInt(), identifying));
            }
            return new Announcement(full, items);
        } catch (BufferUnderflowException | IndexOutOfBoundsException damaged) {
            throw RowImage.notUnderstood();
        }
    }

    /** Reads a name that ends with a zero. */
    static String name(ByteBuffer message, Optional<ServerText> text) {
        int start = message.position();
        int end = start;
        while (message.get(end) != 0) {
            end++;
        }
        byte[] name = new byte[end - start];
        message.get(name).position(end + 1);
        return new String(text.isPresent() ? text.get().toUtf8(name) : name, UTF_8);
    }

    Set<String> identity() {
        return items.stream().filter(Item::identifying).map(Item::name).collect(Collectors.toSet());
    }
}
