package dev.bulkhead.cli;

import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.JobFile;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.TableState;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** {@code demo}: the main job on two databases in memory. It succeeds when exactly the broken tables fail. */
final class DemoCommand implements Command {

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
                .addOption(OptionSpec.builder(FOLLOW)
                        .description("Keeps them in step while some break and heal, for a look at the console.")
                        .build())
                .addOption(Syntax.logFormat());
    }

    @Override
    public int run(Call call) throws IOException {
        call.cancellation().defer();
        Path state = Files.createTempDirectory("bulkhead-demo-");
        try (DemoShop shop = new DemoShop()) {
            String job = JOB.formatted(
                    state.toString().replace("'", "''"),
                    shop.sourceUrl(),
                    DemoShop.READER,
                    shop.sinkUrl(),
                    DemoShop.OWNER);
            return call.arguments().hasMatchedOption(FOLLOW) ? follow(call, shop, job) : copy(call, shop, job);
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
        shop.fill();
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
        Connectors connectors = new Connectors(List.of(
                new DemoConnector(Connectors.load().find(shop.sourceUrl()).orElseThrow(), ledger)));
        try (DemoTrade trade = new DemoTrade(shop, ledger, call.log())) {
            JobReport report = new WatchedRun(call.log(), call.cancellation())
                    .run(JobFile.parse(job + FOLLOWING, "demo", connectors), Request.RUN, trade::start)
                    .report();
            return report.error() == null ? ExitCode.OK : ExitCode.FAILED;
        }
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
        log.note("As planned, each broken table failed alone. A real job would now exit with 3.");
        return ExitCode.OK;
    }
}
