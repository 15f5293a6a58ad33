package dev.bulkhead.http;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The console's static files. They hold nothing of the job, and so need no token. */
final class ConsoleFiles {
    private static final Pattern FILE = Pattern.compile("/(console/[a-z]{1,20}\\.(js|css|svg))");
    private static final Map<String, String> TYPES =
            Map.of("js", "text/javascript; charset=utf-8", "css", "text/css; charset=utf-8", "svg", "image/svg+xml");

    private ConsoleFiles() {}

    static Optional<Route> route(String path) {
        if (path.equals("/")) {
            return Optional.of(Route.open(call -> Reply.resource("console/index.html", "text/html; charset=utf-8")));
        }
        Matcher file = FILE.matcher(path);
        if (!file.matches() || ConsoleFiles.class.getResource("/http/" + file.group(1)) == null) {
            return Optional.empty();
        }
        return Optional.of(
                Route.open(call -> Reply.resource(file.group(1), Objects.requireNonNull(TYPES.get(file.group(2))))));
    }
}
