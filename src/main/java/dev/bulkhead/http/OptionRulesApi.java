package dev.bulkhead.http;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.util.stream.Collectors.joining;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.catalog.OptionsJson;
import dev.bulkhead.job.read.OptionCatalog;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes the keys of a job file, for programs that write one. It never shows a job's own values. */
final class OptionRulesApi implements Route.Action {

    private @Nullable OptionCatalog catalog;

    @Override
    public Reply answer(Call call) throws Rejection {
        Map<String, String> query = call.queryOf("type", "name");
        String type = query.get("type");
        String name = query.get("name");
        OptionCatalog ofType = type == null ? catalog() : catalog().ofKind(kind(type));
        OptionCatalog chosen = name == null ? ofType : ofType.named(name);
        if (chosen.plugins().isEmpty()) {
            throw new Rejection(HTTP_NOT_FOUND, "name must be one of " + String.join(", ", ofType.names()) + ".");
        }
        return Reply.ok(json -> OptionsJson.write(chosen, json));
    }

    private static OptionCatalog.Kind kind(String type) throws Rejection {
        return Stream.of(OptionCatalog.Kind.values())
                .filter(kind -> kind.label().equalsIgnoreCase(type))
                .findFirst()
                .orElseThrow(() -> new Rejection(
                        HTTP_BAD_REQUEST,
                        Stream.of(OptionCatalog.Kind.values())
                                .map(OptionCatalog.Kind::label)
                                .collect(joining(", ", "type must be one of ", "."))));
    }

    private synchronized OptionCatalog catalog() {
        if (catalog == null) {
            catalog = OptionCatalog.of(Connectors.load());
        }
        return catalog;
    }
}
