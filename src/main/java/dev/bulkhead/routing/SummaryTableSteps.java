package dev.bulkhead.routing;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.job.Job;
import dev.bulkhead.job.SummarySpec;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TableState;
import dev.bulkhead.plugin.Warnings;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.component.jdbc.JdbcConstants;
import org.jspecify.annotations.Nullable;

/** The statements with which camel-jdbc adds a run's summary to a table: one row for the job, one per failed table. */
final class SummaryTableSteps {

    private static final int LONG_TEXT = 2000;

    private record Row(JobReport report, String ended, Optional<TableFailure> failure) {}

    /** Types that every database has. Times are text in ISO 8601, as in {@code summary.json}. */
    private record Field(String name, String type, Function<Row, @Nullable Object> value) {

        static Field text(String name, int size, Function<Row, Optional<String>> value) {
            return new Field(
                    name,
                    "VARCHAR(" + size + ")",
                    row -> value.apply(row)
                            .map(text -> text.replace('\0', ' '))
                            .map(text -> text.length() > size ? text.substring(0, size) : text)
                            .orElse(null));
        }

        static Field ofFailure(String name, int size, Function<TableFailure, @Nullable String> value) {
            return text(name, size, row -> row.failure().map(value));
        }

        static Field number(String name, Function<JobReport, Long> value) {
            return new Field(name, "DECIMAL(19)", row -> value.apply(row.report()));
        }
    }

    private static final List<Field> FIELDS = List.of(
            Field.text("job", 200, row -> Optional.of(row.report().job())),
            Field.text("end_time", 30, row -> Optional.of(row.ended())),
            Field.text("status", 20, row -> Optional.of(row.report().status().name())),
            Field.text(
                    "error", LONG_TEXT, row -> Optional.ofNullable(row.report().error())),
            Field.number("rows_written", JobReport::rowsWritten),
            Field.number("tables_total", report -> (long) report.tables().size()),
            Field.number("tables_done", report -> report.count(TableState.DONE)),
            Field.number("tables_failed", report -> report.count(TableState.QUARANTINED)),
            Field.ofFailure("table_path", 600, failure -> failure.table().toString()),
            Field.ofFailure("phase", 20, failure -> failure.phase().label()),
            Field.ofFailure("plugin_name", 50, TableFailure::pluginName),
            Field.ofFailure("exception_class", 200, TableFailure::exceptionClass),
            Field.ofFailure("message_summary", LONG_TEXT, TableFailure::message),
            Field.ofFailure("first_failure_time", 30, failure -> spell(failure.firstFailureTime())),
            Field.ofFailure("sql_state", 10, TableFailure::sqlState),
            Field.ofFailure("hint", LONG_TEXT, TableFailure::hint),
            Field.ofFailure("target", 10, failure -> failure.partial() ? "partial" : "untouched"));

    private SummaryTableSteps() {}

    static void bind(Beans beans, Job job, Supplier<JobReport> report, Warnings warnings) {
        beans.registry().accept("summary", new ConnectorDataSource(job.summary()));
        beans.condition("hasSummaryTable", exchange -> job.summary().isPresent());
        beans.step(
                "probeSummaryTable",
                exchange -> exchange.getMessage().setBody("SELECT job FROM " + table(job) + " WHERE 1 = 0"));
        beans.step(
                "createSummaryTable",
                exchange -> exchange.getMessage()
                        .setBody("CREATE TABLE " + table(job) + " (" + each(field -> field.name() + " " + field.type())
                                + ")"));
        beans.step("summaryRows", exchange -> exchange.getMessage().setBody(rows(report.get())));
        beans.step("insertSummaryRow", exchange -> insert(exchange, table(job)));
        beans.step("warnOfSummaryTable", exchange -> {
            Exception error = Beans.caught(exchange);
            Exception cause =
                    !(error instanceof SQLException) && error.getCause() instanceof Exception inner ? inner : error;
            Diagnosis diagnosis = job.summary().orElseThrow().connector().diagnose(cause);
            warnings.warn("The summary was not added to " + table(job) + " at summary.url: " + diagnosis.message());
        });
    }

    private static List<Row> rows(JobReport report) {
        String ended = spell(Instant.now());
        return Stream.concat(
                        Stream.of(Optional.<TableFailure>empty()),
                        report.failures().stream().map(Optional::of))
                .map(failure -> new Row(report, ended, failure))
                .toList();
    }

    private static void insert(Exchange exchange, String table) {
        Row row = exchange.getMessage().getBody(Row.class);
        Map<String, Object> values = new LinkedHashMap<>();
        FIELDS.forEach(field ->
                Optional.ofNullable(field.value().apply(row)).ifPresent(value -> values.put(field.name(), value)));
        exchange.getMessage().setHeader(JdbcConstants.JDBC_PARAMETERS, values);
        exchange.getMessage()
                .setBody("INSERT INTO " + table + " (" + String.join(", ", values.keySet()) + ") VALUES (:?"
                        + String.join(", :?", values.keySet()) + ")");
    }

    /** In standard SQL, which is all that is known of other databases, only a quoted name starts with an underscore. */
    private static String table(Job job) {
        SummarySpec spec = job.summary().orElseThrow();
        return spec.connector().isFallback() ? spec.table().replaceAll("\\b_\\w*", "\"$0\"") : spec.table();
    }

    private static String each(Function<Field, String> spelling) {
        return FIELDS.stream().map(spelling).collect(joining(", "));
    }

    private static String spell(Instant time) {
        return time.truncatedTo(ChronoUnit.MILLIS).toString();
    }
}
