package dev.bulkhead.http;

import static java.net.HttpURLConnection.HTTP_ACCEPTED;
import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.control.Watched;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.state.StatusJson;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The paths that a running job serves. */
final class Api {
    static final String LIVE = "/health/live";
    static final String STATUS = "/api/status";
    static final String DRAIN = "/api/drain";
    static final String CATCH_UP = "/api/catch-up";

    private static final String TABLE = "/api/tables/";
    private static final Duration USUAL_WAIT = Duration.ofMinutes(10);
    private static final Duration LONGEST_WAIT = Duration.ofDays(30);

    private final Control control;
    private final Route jolokia;
    private final Map<String, Route> fixed = new HashMap<>();

    /** By what follows the table's name. */
    private final Map<String, Function<String, Route>> ofTable = new HashMap<>();

    Api(Watched job) {
        control = job.control();
        jolokia = new Route(List.of("GET", "POST"), Keys.Right.LOOK, new JolokiaApi(job));
        fixed.put(LIVE, Route.open(call -> health(true)));
        fixed.put("/health/ready", Route.open(call -> health(control.isReady())));
        fixed.put("/openapi.json", Route.open(call -> Reply.resource("openapi.json", Reply.JSON)));
        fixed.put("/option-rules", Route.get(new OptionRulesApi()));
        fixed.put("/metrics", Route.get(call -> Reply.ok("text/plain; version=0.0.4; charset=utf-8", job.metrics())));
        fixed.put(STATUS, Route.get(call -> status()));
        WatchApi watch = new WatchApi(job);
        Orders orders = new Orders(control);
        fixed.put("/api/failures", Route.get(call -> watch.failures()));
        fixed.put("/api/timeline", Route.get(call -> watch.timeline()));
        fixed.put("/api/activity", Route.get(call -> watch.activity(Optional.empty())));
        ofTable.put("activity", table -> Route.get(call -> watch.activity(Optional.of(orders.find(table)))));
        ofTable.put("dead-letters", table -> Route.get(call -> watch.letters(orders.find(table))));
        RemedyApi remedies = new RemedyApi(job);
        fixed.put("/api/remedies", Route.get(call -> remedies.of(table -> true)));
        ofTable.put("remedies", table -> Route.get(call -> remedies.of(orders.find(table)::equals)));
        fixed.put("/api/stop", Route.post(call -> stop()));
        fixed.put(DRAIN, Route.post(call -> drain(call.json())));
        fixed.put(CATCH_UP, Route.post(call -> catchUp(call.json())));
        fixed.put(LetterApi.REPLAY, Route.post(call -> new LetterApi(control).replay()));
        fixed.put(LetterApi.DISCARD, Route.post(call -> new LetterApi(control).discard(list("tables", call.json()))));
        for (Control.Order order : Control.Order.values()) {
            fixed.put(pathOf(order), Route.post(call -> ordered(give(order, call.json()))));
            ofTable.put(nameOf(order), table -> Route.post(call -> ordered(orders.toExactly(order, List.of(table)))));
        }
    }

    /** Each path as OpenAPI spells it, with its route. */
    Map<String, Route> routes() {
        Map<String, Route> all = new HashMap<>(fixed);
        ofTable.forEach((last, route) -> all.put(TABLE + "{table_path}/" + last, route.apply("")));
        return all;
    }

    static String pathOf(Control.Order order) {
        return "/api/" + nameOf(order);
    }

    /** The path is decoded. */
    Optional<Route> route(String path) {
        return Optional.ofNullable(fixed.get(path))
                .or(() -> tableRoute(path))
                .or(() -> Optional.of(jolokia).filter(any -> JolokiaApi.serves(path)))
                .or(() -> ConsoleFiles.route(path));
    }

    /** A table's name may hold slashes, so it is all that stands before the last one. */
    private Optional<Route> tableRoute(String path) {
        int last = path.lastIndexOf('/');
        return path.startsWith(TABLE) && last >= TABLE.length()
                ? Optional.ofNullable(ofTable.get(path.substring(last + 1)))
                        .map(route -> route.apply(path.substring(TABLE.length(), last)))
                : Optional.empty();
    }

    private Set<TablePath> give(Control.Order order, Json.Tree body)
            throws Rejection, Control.Unable, InterruptedException {
        Orders orders = new Orders(control);
        return body.find("table_paths").isPresent()
                ? orders.toExactly(order, list("table_paths", body))
                : orders.toMatching(order, list("tables", body));
    }

    private static Reply health(boolean up) {
        return new Reply(up ? HTTP_OK : HTTP_UNAVAILABLE, json -> json.writeStringField("status", up ? "UP" : "DOWN"));
    }

    private Reply status() {
        JobReport report = control.report();
        return Reply.ok(json -> StatusJson.writeFields(report, json));
    }

    private Reply stop() {
        control.cancel();
        return new Reply(HTTP_ACCEPTED, json -> json.writeBooleanField("stopping", true));
    }

    private Reply drain(Json.Tree body) throws Rejection, Control.Unable, InterruptedException {
        Control.Drain outcome = control.drain(timeout(body));
        return Reply.ok(json -> json.writeStringField("outcome", outcome.name()));
    }

    private Reply catchUp(Json.Tree body) throws Rejection, Control.Unable, InterruptedException {
        boolean caughtUp = control.catchUp(timeout(body));
        return Reply.ok(json -> json.writeBooleanField("caught_up", caughtUp));
    }

    private static Reply ordered(Set<TablePath> tables) {
        return Reply.ok(json -> Json.writeTexts(
                "tables", tables.stream().map(TablePath::toString).toList(), json));
    }

    private static List<String> list(String field, Json.Tree body) throws Rejection {
        Optional<Json.Tree> tables = only(field, body);
        if (tables.filter(list -> !list.text().isEmpty() || !list.fields().isEmpty())
                .isPresent()) {
            throw new Rejection(HTTP_BAD_REQUEST, field + " must be an array of names.");
        }
        return tables.map(Json.Tree::texts).orElse(List.of());
    }

    private static Duration timeout(Json.Tree body) throws Rejection {
        String millis = only("timeout_ms", body).map(Json.Tree::text).orElse(Long.toString(USUAL_WAIT.toMillis()));
        if (!millis.matches("[0-9]{1,18}") || Long.parseLong(millis) > LONGEST_WAIT.toMillis()) {
            throw new Rejection(
                    HTTP_BAD_REQUEST, "timeout_ms must be a whole number from 0 to " + LONGEST_WAIT.toMillis() + ".");
        }
        return Duration.ofMillis(Long.parseLong(millis));
    }

    private static Optional<Json.Tree> only(String field, Json.Tree body) throws Rejection {
        if (!Set.of(field).containsAll(body.fields().keySet())) {
            throw new Rejection(HTTP_BAD_REQUEST, "The only field that this path takes is " + field + ".");
        }
        return body.find(field);
    }

    private static String nameOf(Control.Order order) {
        return order.name().toLowerCase(Locale.ROOT);
    }
}
