package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.connector.postgres.log.publication.Route;
import dev.bulkhead.connector.postgres.server.ServerText;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.LogHandler;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Deals a transaction's changes to the job's tables. Relations are known by their object ids, so a table that takes another's
 * name gets none of its changes.
 */
final class Dealer {
    private static final byte[] TRUNCATE = {'T'};

    /** A relation as it was when the changes that follow were made. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Described(TablePath name, byte[] layout) {}

    private final Supplier<Map<Long, List<Route>>> routes;
    private final Optional<ServerText> text;
    private final Map<Long, Described> relations = new HashMap<>();
    private final Map<ByteBuffer, byte[]> layouts = new HashMap<>();
    private final Set<TablePath> doubted = new HashSet<>();
    private String transaction = "";
    private Instant committed = Instant.EPOCH;
    private boolean begun;

    Dealer(Supplier<Map<Long, List<Route>>> routes, Optional<ServerText> text) {
        this.routes = routes;
        this.text = text;
    }

    void describe(ByteBuffer message) {
        long oid = Integer.toUnsignedLong(message.getInt());
        TablePath name = new TablePath(Announcement.name(message, text), Announcement.name(message, text));
        byte[] layout = new byte[message.remaining()];
        message.get(layout);
        // Partitions that are alike share one array.
        relations.put(oid, new Described(name, layouts.computeIfAbsent(ByteBuffer.wrap(layout), same -> layout)));
    }

    void begin(String name, Instant time) {
        transaction = name;
        committed = time;
        begun = false;
        doubted.clear();
    }

    /** Whether the handler has heard of the transaction. */
    boolean end() {
        return begun;
    }

    /** The message is read up to its type. */
    void deal(byte type, ByteBuffer message, boolean whole, LogHandler handler) throws Exception {
        switch (type) {
            case 'I', 'U', 'D' -> row(message, whole, handler);
            case 'T' -> truncate(message, handler);
            default -> begun(handler).doubtAll("the log has a message of the unknown type " + type);
        }
    }

    private void row(ByteBuffer message, boolean whole, LogHandler handler) throws Exception {
        int start = message.position() - 1;
        Long oid = Integer.toUnsignedLong(message.getInt());
        for (Route route : routes.get().getOrDefault(oid, List.of())) {
            byte[] layout = layout(oid, route, handler);
            if (layout != null && whole) {
                begun(handler)
                        .change(
                                route.table(),
                                layout,
                                message.array(),
                                message.arrayOffset() + start,
                                message.arrayOffset() + message.limit());
            } else if (layout != null) {
                doubt(
                        route,
                        "a change takes more than " + (Batch.MAX_ROW_BYTES >> 20) + " MB, an eighth of the heap",
                        handler);
            }
        }
    }

    private void truncate(ByteBuffer message, LogHandler handler) throws Exception {
        int count = message.getInt();
        message.position(message.position() + 1);
        Set<Long> emptied = new HashSet<>();
        while (emptied.size() < count && message.hasRemaining()) {
            emptied.add(Integer.toUnsignedLong(message.getInt()));
        }
        Set<TablePath> told = new HashSet<>();
        for (Long oid : emptied) {
            for (Route route : routes.get().getOrDefault(oid, List.of())) {
                byte[] layout = told.add(route.table()) ? layout(oid, route, handler) : null;
                if (layout != null && emptied.containsAll(route.parts())) {
                    begun(handler).change(route.table(), layout, TRUNCATE, 0, TRUNCATE.length);
                } else if (layout != null) {
                    doubt(route, "one of its partitions was truncated", handler);
                }
            }
        }
    }

    /** Null if the table is not to get the relation's change. */
    private byte @Nullable [] layout(Long oid, Route route, LogHandler handler) throws Exception {
        if (!handler.follows(route.table())) {
            return null;
        }
        Described relation = relations.get(oid);
        if (relation == null) {
            doubt(route, "the log has a change to it without its structure", handler);
            return null;
        }
        if (route.direct() && !relation.name().equals(route.table())) {
            doubt(route, "it was changed under the name " + relation.name(), handler);
            return null;
        }
        return relation.layout();
    }

    private void doubt(Route route, String reason, LogHandler handler) throws Exception {
        if (doubted.add(route.table())) {
            begun(handler).doubt(route.table(), reason);
        }
    }

    private LogHandler begun(LogHandler handler) throws Exception {
        if (!begun) {
            begun = true;
            handler.begin(transaction, committed);
        }
        return handler;
    }
}
