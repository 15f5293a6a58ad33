package dev.bulkhead.cli;

import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.JobFile;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.TableState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;

/** {@code demo}: the main job on two databases in memory. It succeeds when exactly the broken tables fail. */
final class DemoCommand implements Command {

    private static final String JOB = """
            name: demo
            state.dir: '%s'
            source: {url: '%s', user: %s}
            sink: {url: '%s', user: %s}
            multi_table.failure_policy: CONTINUE_OTHER_TABLES
            """;

    @Override
    public CommandSpec spec() {
        return Syntax.command("demo", "Copies 1,000 tables in memory, a few of them broken.")
                .addOption(Syntax.logFormat());
    }

    @Override
    public int run(Call call) throws IOException {
        Log log = call.log();
        log.note("Creating " + Words.count(DemoShop.TABLES, "table") + " in an H2 database in memory; "
                + DemoShop.BROKEN.size() + " of them cannot be copied");
        call.cancellation().defer();
        Path state = Files.createTempDirectory("bulkhead-demo-");
        try (DemoShop shop = new DemoShop()) {
            shop.fill();
            String job = JOB.formatted(
                    state.toString().replace("'", "''"),
                    shop.sourceUrl(),
                    DemoShop.READER,
                    shop.sinkUrl(),
                    DemoShop.OWNER);
            return judge(
                    log,
                    new WatchedRun(log, call.cancellation())
                            .run(JobFile.parse(job, "demo", Connectors.load()), Request.RUN)
                            .report());
        } catch (SQLException e) {
            throw new IOException("The demo's databases could not be set up: " + e.getMessage(), e);
        } finally {
            remove(state);
        }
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

    private static void remove(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Files.delete(folder);
    }
}
