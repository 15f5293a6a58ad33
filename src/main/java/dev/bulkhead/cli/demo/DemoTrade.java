package dev.bulkhead.cli.demo;

import dev.bulkhead.cli.output.Log;
import dev.bulkhead.engine.control.Control;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Keeps the demo's shop selling, while someone at its warehouse breaks targets and mends them again. */
final class DemoTrade implements AutoCloseable {
    private static final int TICK_MILLIS = 20;
    private static final int TICKS_A_TURN = 250;
    private static final int TURNS_BROKEN = 3;
    private static final int TABLES_A_MISHAP = 6;
    private static final int ROWS_A_TABLE = 200;

    record Mishap(String breaking, String mending) {}

    static final List<Mishap> MISHAPS = List.of(
            new Mishap(
                    "ADD CONSTRAINT IF NOT EXISTS \"frozen_#\" CHECK (\"price\" < 0) NOCHECK",
                    "DROP CONSTRAINT IF EXISTS \"frozen_#\""),
            new Mishap("ALTER COLUMN \"item\" RENAME TO \"article\"", "ALTER COLUMN \"article\" RENAME TO \"item\""));

    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Random random = new Random();
    private final DemoShop shop;
    private final DemoLedger ledger;
    private final Log log;
    private final Set<Integer> broken = new HashSet<>();
    private int tick;

    DemoTrade(DemoShop shop, DemoLedger ledger, Log log) {
        this.shop = shop;
        this.ledger = ledger;
        this.log = log;
    }

    /** It begins once the job has copied the tables. */
    void start(Control job) {
        Future<?> unused = thread.scheduleWithFixedDelay(
                () -> {
                    try {
                        if (tick > 0 || job.report().count(TableState.STREAMING) == DemoShop.TABLES) {
                            step();
                        }
                    } catch (SQLException busy) {
                        log.warn("The demo's shop has missed a step: " + busy.getMessage());
                    }
                },
                0,
                TICK_MILLIS,
                TimeUnit.MILLISECONDS);
    }

    private void step() throws SQLException {
        if (tick % TICKS_A_TURN == 0) {
            alter(tick / TICKS_A_TURN - TURNS_BROKEN, false);
            alter(tick / TICKS_A_TURN, true);
        }
        for (int sales = (int) (5 + 3 * Math.sin(tick / 300.0)); sales > 0; sales--) {
            sell(1 + random.nextInt(DemoShop.TABLES));
        }
        tick++;
    }

    /** Goes on where it was if a lock has stopped it. */
    private void alter(int turn, boolean breaking) throws SQLException {
        for (int one = 0; turn >= 0 && one < TABLES_A_MISHAP; one++) {
            int branch = 1 + (int) ((turn * (long) TABLES_A_MISHAP + one) * 379 % DemoShop.TABLES);
            Mishap mishap = MISHAPS.get(turn % MISHAPS.size());
            if (broken.contains(branch) != breaking) {
                alterTarget(branch, breaking ? mishap.breaking() : mishap.mending());
                if (breaking) {
                    broken.add(branch);
                } else {
                    broken.remove(branch);
                }
                sell(branch);
            }
        }
    }

    void alterTarget(int branch, String clause) throws SQLException {
        shop.atSink(("ALTER TABLE \"sales_#\" " + clause).replace("#", Integer.toString(branch)));
    }

    void sell(int branch) throws SQLException {
        List<String> row = List.of(
                Integer.toString(1 + random.nextInt(ROWS_A_TABLE)),
                "item " + random.nextInt(100),
                (1 + random.nextInt(99)) + ".90",
                "2026-02-01");
        shop.atSource("MERGE INTO \"shop\".\"sales_" + branch + "\" VALUES ('" + String.join("', '", row) + "')");
        ledger.add(new TablePath("shop", "sales_" + branch), String.join("\t", row));
    }

    @Override
    public void close() {
        thread.shutdown();
        try {
            var unused = thread.awaitTermination(10, TimeUnit.SECONDS);
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
        }
    }
}
