package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.data.Helpers;
import dev.bulkhead.connector.iceberg.store.StoreIO;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.option.Options;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;

/** Keeps tables quick to read and small: it compacts them, expires their old snapshots and removes orphans. */
final class Upkeep {
    private static final Duration BETWEEN_SWEEPS = Duration.ofHours(1);

    /** Snapshots expire this share of the retention late, and so many at a time. */
    private static final int SLACK = 10;

    private final Warehouse warehouse;
    private final Options options;
    private final Map<TablePath, Instant> swept = new ConcurrentHashMap<>();

    Upkeep(Warehouse warehouse, Options options) {
        this.warehouse = warehouse;
        this.options = options;
    }

    void maintain(TablePath target, StoreIO io) throws Exception {
        Optional<Table> found = options.get(IcebergOptions.MAINTAIN) ? warehouse.find(target) : Optional.empty();
        if (found.isEmpty()) {
            return;
        }
        int leastFiles = options.get(IcebergOptions.COMPACT_FILES);
        Table table = found.get();
        if (Compaction.mayBeDue(table, leastFiles)) {
            warehouse.revise(target, table, io, revision -> new Compaction(revision).make(leastFiles));
            table = warehouse.require(target);
        }
        if (PropertyUtil.propertyAsBoolean(table.properties(), TableProperties.GC_ENABLED, true)) {
            Instant now = Instant.now();
            expire(table, io, now);
            if (swept.getOrDefault(target, Instant.MIN).isBefore(now.minus(BETWEEN_SWEEPS))) {
                Orphans.remove(table, io);
                swept.put(target, now);
            }
        }
    }

    /** A snapshot's age counts from when the next one came, since a reader may have started on it until then. */
    private void expire(Table table, StoreIO io, Instant now) {
        long retention = PropertyUtil.propertyAsLong(
                table.properties(),
                TableProperties.MAX_SNAPSHOT_AGE_MS,
                options.get(IcebergOptions.RETENTION).toMillis());
        long cutoff = now.toEpochMilli() - retention;
        long[] old = StreamSupport.stream(table.snapshots().spliterator(), false)
                .mapToLong(Snapshot::timestampMillis)
                .filter(time -> time <= cutoff)
                .sorted()
                .toArray();
        if (old.length > 1 && old[1] <= cutoff - retention / SLACK) {
            table.expireSnapshots()
                    .planWith(Helpers.POOL)
                    .executeDeleteWith(Helpers.POOL)
                    .expireOlderThan(old[old.length - 1])
                    .deleteWith(io::deleteFile)
                    .commit();
        }
    }
}
