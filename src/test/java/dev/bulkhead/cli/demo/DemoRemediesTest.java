package dev.bulkhead.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.assist.explain.Catalogs;
import dev.bulkhead.cli.Invocation;
import dev.bulkhead.cli.StreamedCase;
import dev.bulkhead.cli.command.Cancellation;
import dev.bulkhead.cli.output.Log;
import dev.bulkhead.cli.output.Terminal;
import dev.bulkhead.cli.output.TextLog;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.cli.run.WatchedRun;
import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.TableState;
import dev.bulkhead.testing.Mending;
import dev.bulkhead.testing.Unchecked;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The demo's own failures, with fewer healthy tables around them. */
class DemoRemediesTest {
    @TempDir
    Path folder;

    @Test
    void thePrintedStatementsMendEveryBrokenTable() throws Exception {
        try (DemoShop shop = new DemoShop()) {
            shop.fill(DemoShop.BROKEN.size() + 1);
            Path job = Files.writeString(folder.resolve("demo.yaml"), DemoCommand.job(shop, folder.resolve("state")));
            Invocation.of("run", job).expect(3);

            String explanation = Invocation.of("explain", job).expect(0).out();
            boolean atSource = false;
            for (String line : explanation.lines().map(String::strip).toList()) {
                atSource = line.startsWith("At the ") ? line.startsWith("At the source") : atSource;
                if (line.endsWith(";") && atSource) {
                    shop.atSource(line);
                } else if (line.endsWith(";")) {
                    shop.atSink(line);
                }
            }

            assertThat(explanation).contains("2 tables, at the source", "Then: bulkhead retry " + Words.argument(job));
            Invocation.of("retry", job).expect(0);
            Invocation.of("verify", job).expect(0);
            assertThat(Invocation.of("explain", job).expect(0).out()).contains("no failure to explain");
        }
    }

    @Test
    void whatTheFollowedDemoBreaksHeals() throws Exception {
        try (DemoShop shop = new DemoShop()) {
            shop.openBranches(DemoTrade.MISHAPS.size() + 1);
            DemoLedger ledger = new DemoLedger();
            Job job =
                    DemoCommand.following(shop, ledger, DemoCommand.job(shop, folder) + "checkpoint.interval: 100ms\n");
            Cancellation cancellation = new Cancellation(() -> {});
            Log log =
                    new TextLog(new Terminal(OutputStream.nullOutputStream(), OutputStream.nullOutputStream(), false));
            CompletableFuture<Control> control = new CompletableFuture<>();
            CompletableFuture<WatchedRun.Result> run = CompletableFuture.supplyAsync(
                    () -> Unchecked.get(
                            () -> new WatchedRun(log, cancellation).run(job, Request.RUN, control::complete)),
                    task -> new Thread(task, "test-job").start());
            Control running = control.get(1, TimeUnit.MINUTES);
            try (DemoTrade trade = new DemoTrade(shop, ledger, log)) {
                awaitAllStreaming(running);
                for (int branch = 1; branch <= DemoTrade.MISHAPS.size(); branch++) {
                    int broken = branch;
                    StreamedCase.soon()
                            .ignoreExceptionsInstanceOf(SQLException.class)
                            .untilAsserted(() -> trade.alterTarget(
                                    broken, DemoTrade.MISHAPS.get(broken - 1).breaking()));
                    trade.sell(branch);
                }
                List<String> statements = new CopyOnWriteArrayList<>();
                StreamedCase.soon().untilAsserted(() -> {
                    Mending mending = Mending.of(job);
                    List<String> drops = mending.sql(Cause.CHECK, "DROP");
                    statements.addAll(mending.sql(Cause.MISSING_COLUMN, "RENAME"));
                    statements.addAll(drops);
                });

                Mending.of(job, Catalogs.offline()).says(Cause.CHECK, "Drop the constraint that the message names");
                for (String sql : statements) {
                    // A probe may have the table locked.
                    StreamedCase.soon()
                            .ignoreExceptionsInstanceOf(SQLException.class)
                            .untilAsserted(() -> shop.atSink(sql));
                }

                awaitAllStreaming(running);
            } finally {
                running.cancel();
                run.join();
            }
        }
    }

    private static void awaitAllStreaming(Control running) {
        StreamedCase.soon().until(() -> running.report().count(TableState.STREAMING) == DemoTrade.MISHAPS.size() + 1);
    }
}
