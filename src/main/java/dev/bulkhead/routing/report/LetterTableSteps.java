package dev.bulkhead.routing.report;

import dev.bulkhead.engine.letters.StoredLetter;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.ReportTable;
import dev.bulkhead.json.Json;
import dev.bulkhead.json.LetterJson;
import dev.bulkhead.model.DeadLetter;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.routing.context.Beans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.component.jdbc.JdbcConstants;
import org.jspecify.annotations.Nullable;

/** The statements with which camel-jdbc makes a table of the user's hold the job's letters, each of them once. */
public final class LetterTableSteps {

    /** With its statement, this fits the smallest {@code max_allowed_packet} in use. */
    private static final int MOST_DATA = 500_000;

    private sealed interface Change {}

    private record Delete(String id) implements Change {}

    private record Insert(StoredLetter stored) implements Change {}

    private record Row(String job, DeadLetter letter, Optional<RowValues> values) {}

    /** Gives the state store's letters once the job is done with them. */
    public interface Letterbox {
        List<StoredLetter> letters() throws Exception;
    }

    private LetterTableSteps() {}

    public static void bind(Beans beans, Job job, ReportTable table, Letterbox box, Warnings warnings) {
        // The table's name and types are worked out in the steps, since a datasource's connector is not known yet.
        OneConnection connection = new OneConnection();
        beans.registry().accept("letters", new ConnectorDataSource(Optional.of(table)));
        beans.registry().accept("oneConnection", connection);
        // A streaming job may end while its timer is at it.
        Semaphore turn = new Semaphore(1);
        beans.step("openLetterTable", exchange -> turn.acquire());
        beans.step(
                "selectLetters",
                exchange -> statement(
                        exchange,
                        "SELECT job, id, message FROM " + table.sqlName() + " WHERE job = :?job",
                        Map.of("job", job.name())));
        beans.step(
                "createLetterTable",
                exchange -> statement(
                        exchange,
                        "CREATE TABLE " + table.sqlName() + " (" + ReportColumn.definitions(columns(table))
                                + ", PRIMARY KEY (job, id))",
                        Map.of()));
        beans.step(
                "compareLetters",
                exchange -> exchange.getMessage()
                        .setBody(changes(job, exchange.getMessage().getBody(), box.letters())));
        beans.step("changeLetter", exchange -> {
            Change change = exchange.getMessage().getBody(Change.class);
            if (change instanceof Insert insert) {
                ReportColumn.insert(
                        exchange,
                        table.sqlName(),
                        columns(table),
                        new Row(
                                job.name(),
                                insert.stored().letter(),
                                insert.stored().row()));
            } else if (change instanceof Delete delete) {
                statement(
                        exchange,
                        "DELETE FROM " + table.sqlName() + " WHERE job = :?job AND id = :?id",
                        Map.of("job", job.name(), "id", delete.id()));
            }
        });
        beans.step(
                "warnOfLetterTable",
                exchange -> warnings.warn(
                        "The table " + table.table() + " was not brought up to date with the dead letters: "
                                + ReportColumn.failure(exchange, table)));
        beans.step("closeLetterTable", exchange -> {
            try {
                connection.close();
            } finally {
                turn.release();
            }
        });
    }

    private static List<ReportColumn<Row>> columns(ReportTable table) {
        String anyLength = Map.of("postgres", "TEXT", "mysql", "LONGTEXT")
                .getOrDefault(table.connector().name(), "CLOB");
        return List.of(
                new ReportColumn<>("job", "VARCHAR(200) NOT NULL", Row::job),
                new ReportColumn<>(
                        "id", "VARCHAR(40) NOT NULL", row -> row.letter().id()),
                ReportColumn.text("table_path", 600, row -> row.letter().table().toString()),
                ReportColumn.text(
                        "stage", 20, row -> row.letter().reason().stage().label()),
                ReportColumn.text(
                        "plugin_type", 20, row -> row.letter().reason().pluginType()),
                ReportColumn.text(
                        "plugin_name", 50, row -> row.letter().reason().pluginName()),
                ReportColumn.text(
                        "message",
                        ReportColumn.LONG_TEXT,
                        row -> row.letter().reason().message()),
                ReportColumn.text(
                        "exception_class", 200, row -> row.letter().reason().exceptionClass()),
                ReportColumn.text("sql_state", 10, row -> row.letter().reason().sqlState()),
                ReportColumn.text(
                        "set_aside_time", 30, row -> row.letter().time().toString()),
                new ReportColumn<>("original_data", anyLength, LetterTableSteps::data));
    }

    private static @Nullable String data(Row row) {
        return row.values()
                .map(values -> Json.ascii(json -> LetterJson.writeValues(row.letter(), values, json)))
                .filter(json -> json.length() <= MOST_DATA)
                .orElse(null);
    }

    /** A letter that a replay has given a new reason is written anew. */
    private static List<Change> changes(Job job, Object selected, List<StoredLetter> letters) {
        Map<String, String> present = new HashMap<>();
        for (Object found : (List<?>) selected) {
            List<String> values =
                    ((Map<?, ?>) found).values().stream().map(String::valueOf).toList();
            // The column may be blind to case.
            if (values.get(0).equals(job.name())) {
                present.put(values.get(1), values.get(2));
            }
        }
        List<Change> inserts = new ArrayList<>();
        for (StoredLetter stored : letters) {
            DeadLetter letter = stored.letter();
            if (!present.remove(letter.id(), ReportColumn.fit(letter.reason().message(), ReportColumn.LONG_TEXT))) {
                inserts.add(new Insert(stored));
            }
        }
        return Stream.<Change>concat(present.keySet().stream().map(Delete::new), inserts.stream())
                .toList();
    }

    private static void statement(Exchange exchange, String sql, Map<String, Object> parameters) {
        exchange.getMessage().setHeader(JdbcConstants.JDBC_PARAMETERS, parameters);
        exchange.getMessage().setBody(sql);
    }
}
