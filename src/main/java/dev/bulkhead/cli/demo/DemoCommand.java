package dev.bulkhead.cli.demo;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Log;
import dev.bulkhead.cli.output.Terminal;
import dev.bulkhead.cli.output.TextLog;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.cli.run.WatchedRun;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.read.JobFile;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.TableState;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntBiFunction;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.CommandSpec;

/** {@code demo}: the main job on two databases in memory. It succeeds when exactly the broken tables fail. */
public final class DemoCommand implements Command {

    private static final String JOB = """
            name: demo
            state.dir: '%s'
            source: {url: '%s', user: %s}
            sink: {url: '%s', user: %s}
            multi_table.failure_policy: CONTINUE_OTHER_TABLES
            """;

    private static final String FOLLOW = "--follow";
    private static final String FOLLOWING = """
    mode: streaming
    multi_table.heal_interval: 5s
    """;

    @Override
    public CommandSpec spec() {
        return Syntax.command("demo", "Copies 1,000 tables in memory, a few of them broken.")
                .addOption(
                        Syntax.flag(FOLLOW, "Keeps them in step while some break and heal, for a look at the console."))
                .addOption(Syntax.logFormat());
    }

    @Override
    public int run(Call call) throws IOException {
        return inShop(
                call,
                (shop, job) ->
                        call.arguments().hasMatchedOption(FOLLOW) ? follow(call, shop, job) : copy(call, shop, job));
    }

    /** Runs the main job without a word, and hands it over while its databases still exist. */
    public static int quietly(Call call, ToIntBiFunction<Job, JobReport> then) throws IOException {
        return inShop(call, (shop, text) -> {
            shop.fill(DemoShop.TABLES);
            Job job = JobFile.parse(text, "demo", Connectors.load());
            Log unheard =
                    new TextLog(new Terminal(OutputStream.nullOutputStream(), OutputStream.nullOutputStream(), false));
            JobReport report = new WatchedRun(unheard, call.cancellation())
                    .run(job, Request.RUN)
                    .report();
            return report.status() == JobStatus.CANCELED ? ExitCode.FAILED : then.applyAsInt(job, report);
        });
    }

    private interface Visit {
        int to(DemoShop shop, String job) throws IOException, SQLException;
    }

    private static int inShop(Call call, Visit visit) throws IOException {
        call.cancellation().defer();
        Path state = Files.createTempDirectory("bulkhead-demo-");
        try (DemoShop shop = new DemoShop()) {
            return visit.to(shop, job(shop, state));
        } catch (SQLException e) {
            throw new IOException("The demo's databases could not be set up: " + e.getMessage(), e);
        } finally {
            try (StateFolder folder = StateFolder.hold(state)) {
                folder.erase();
            }
        }
    }

    private static int copy(Call call, DemoShop shop, String job) throws IOException, SQLException {
        Log log = call.log();
        log.note(creating() + DemoShop.BROKEN.size() + " of them cannot be copied");
        shop.fill(DemoShop.TABLES);
        return judge(
                log,
                new WatchedRun(log, call.cancellation())
                        .run(JobFile.parse(job, "demo", Connectors.load()), Request.RUN)
                        .report());
    }

    private static int follow(Call call, DemoShop shop, String job) throws IOException, SQLException {
        call.log()
                .note(creating()
                        + "every few seconds some of their targets break, and others are mended. Ctrl-C ends it");
        shop.openBranches(DemoShop.TABLES);
        DemoLedger ledger = new DemoLedger();
        try (DemoTrade trade = new DemoTrade(shop, ledger, call.log())) {
            Job following = following(shop, ledger, job);
            call.log().note("To see what would mend them: bulkhead explain " + Words.argument(following.stateDir()));
            JobReport report = new WatchedRun(call.log(), call.cancellation())
                    .run(following, Request.RUN, trade::start)
                    .report();
            return report.error() == null ? ExitCode.OK : ExitCode.FAILED;
        }
    }

    static String job(DemoShop shop, Path state) {
        return JOB.formatted(
                state.toString().replace("'", "''"), shop.sourceUrl(), DemoShop.READER, shop.sinkUrl(), DemoShop.OWNER);
    }

    static Job following(DemoShop shop, DemoLedger ledger, String job) {
        Connectors connectors = new Connectors(List.of(
                new DemoConnector(Connectors.load().find(shop.sourceUrl()).orElseThrow(), ledger)));
        return JobFile.parse(job + FOLLOWING, "demo", connectors);
    }

    private static String creating() {
        return "Creating " + Words.count(DemoShop.TABLES, "table") + " in an H2 database in memory; ";
    }

    private static int judge(Log log, JobReport report) {
        if (report.status() == JobStatus.CANCELED) {
            return ExitCode.FAILED;
        }
        Set<String> failed = report.failures().stream()
                .map(failure -> failure.table().table())
                .collect(Collectors.toSet());
        if (!failed.equals(DemoShop.BROKEN) || report.count(TableState.DONE) != DemoShop.TABLES - failed.size()) {
            log.error("The demo did not end as planned");
            return ExitCode.FAILED;
        }
        log.note("To see what would mend them: bulkhead explain demo");
        log.note("As planned, each broken table failed alone. A real job would now exit with 3.");
        return ExitCode.OK;
    }
}
