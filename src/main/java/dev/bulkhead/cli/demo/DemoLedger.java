package dev.bulkhead.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.LogHandler;
import dev.bulkhead.plugin.LogReader;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.Tick;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** The log that the demo's shop keeps of its sales, since H2 has none. Each sale is a transaction, named by its number. */
final class DemoLedger {
    /** @param row its values between tabs. None needs an escape */
    private record Sale(TablePath table, String row, Instant time) {}

    private static final byte[] NO_LAYOUT = {};

    private final NavigableMap<Long, Sale> sales = new TreeMap<>();
    private final Map<List<String>, String> latest = new HashMap<>();
    private long last;

    /** The shop has committed the row. */
    synchronized void add(TablePath table, String row) {
        sales.put(++last, new Sale(table, row, Instant.now()));
        latest.put(List.of(table.table(), row.substring(0, row.indexOf('\t'))), row);
        notifyAll();
    }

    /** The row of the latest sale with this key. */
    synchronized Optional<String> latest(TablePath table, String key) {
        return Optional.ofNullable(latest.get(List.of(table.table(), key)));
    }

    synchronized Tick end() {
        return new Tick(last);
    }

    private synchronized Optional<Sale> await(long number) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
        while (number > last && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        return Optional.ofNullable(sales.get(number));
    }

    private synchronized void forget(Tick upTo) {
        sales.headMap(upTo.number(), true).clear();
    }

    LogReader reader(Tick from) {
        return new LogReader() {
            private volatile boolean closed;

            @Override
            public void run(LogHandler handler) throws Exception {
                for (long read = from.number(); !closed; ) {
                    Optional<Sale> sale = await(read + 1);
                    if (sale.isPresent()) {
                        byte[] row = sale.get().row().getBytes(UTF_8);
                        handler.begin(Long.toString(++read), sale.get().time());
                        handler.change(sale.get().table(), NO_LAYOUT, row, 0, row.length);
                        handler.commit(new Tick(read));
                    } else {
                        handler.passed(new Tick(read), true);
                    }
                }
            }

            @Override
            public void confirm(Position position) {
                forget((Tick) position);
            }

            @Override
            public void close() {
                closed = true;
            }
        };
    }
}
