package dev.bulkhead.routing.report;

import dev.bulkhead.engine.run.Share;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TableState;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.routing.context.Beans;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements with which camel-jdbc adds a run's summary to a table: one row for the job, one per failed table. */
public final class SummaryTableSteps {

    private record Row(JobReport report, String ended, Optional<TableFailure> failure) {}

    /** Times are text in ISO 8601, as in {@code summary.json}. */
    private static final List<ReportColumn<Row>> COLUMNS = List.of(
            ReportColumn.text("job", 200, row -> row.report().job()),
            ReportColumn.text("end_time", 30, row -> row.ended()),
            ReportColumn.text("status", 20, row -> row.report().status().name()),
            ReportColumn.text(
                    "error", ReportColumn.LONG_TEXT, row -> row.report().error()),
            number("rows_written", JobReport::rowsWritten),
            number("tables_total", report -> (long) report.tables().size()),
            number("tables_done", report -> report.count(TableState.DONE)),
            number("tables_failed", report -> report.count(TableState.QUARANTINED)),
            ofFailure("table_path", 600, failure -> failure.table().toString()),
            ofFailure("phase", 20, failure -> failure.phase().label()),
            ofFailure("plugin_name", 50, TableFailure::pluginName),
            ofFailure("exception_class", 200, TableFailure::exceptionClass),
            ofFailure("message_summary", ReportColumn.LONG_TEXT, TableFailure::message),
            ofFailure("first_failure_time", 30, failure -> spell(failure.firstFailureTime())),
            ofFailure("sql_state", 10, TableFailure::sqlState),
            ofFailure("hint", ReportColumn.LONG_TEXT, TableFailure::hint),
            ofFailure("target", 10, failure -> failure.partial() ? "partial" : "untouched"));

    private SummaryTableSteps() {}

    public static void bind(Beans beans, Job job, Supplier<JobReport> report, Share share, Warnings warnings) {
        beans.registry().accept("summary", new ConnectorDataSource(job.summary()));
        beans.condition("hasSummaryTable", exchange -> job.summary().isPresent() && share.tellsEnd());
        beans.step(
                "probeSummaryTable",
                exchange -> exchange.getMessage().setBody("SELECT job FROM " + table(job) + " WHERE 1 = 0"));
        beans.step(
                "createSummaryTable",
                exchange -> exchange.getMessage()
                        .setBody("CREATE TABLE " + table(job) + " (" + ReportColumn.definitions(COLUMNS) + ")"));
        beans.step("summaryRows", exchange -> exchange.getMessage().setBody(rows(report.get())));
        beans.step(
                "insertSummaryRow",
                exchange -> ReportColumn.insert(
                        exchange, table(job), COLUMNS, exchange.getMessage().getBody(Row.class)));
        beans.step(
                "warnOfSummaryTable",
                exchange -> warnings.warn("The summary was not added to " + table(job) + ": "
                        + ReportColumn.failure(exchange, job.summary().orElseThrow())));
    }

    private static List<Row> rows(JobReport report) {
        String ended = spell(Instant.now());
        return Stream.concat(
                        Stream.of(Optional.<TableFailure>empty()),
                        report.failures().stream().map(Optional::of))
                .map(failure -> new Row(report, ended, failure))
                .toList();
    }

    private static ReportColumn<Row> ofFailure(String name, int size, Function<TableFailure, @Nullable String> value) {
        return ReportColumn.text(name, size, row -> row.failure().map(value).orElse(null));
    }

    private static ReportColumn<Row> number(String name, Function<JobReport, Long> value) {
        return new ReportColumn<>(name, "DECIMAL(19)", row -> value.apply(row.report()));
    }

    private static String table(Job job) {
        return job.summary().orElseThrow().sqlName();
    }

    private static String spell(Instant time) {
        return time.truncatedTo(ChronoUnit.MILLIS).toString();
    }
}
