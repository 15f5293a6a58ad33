package dev.bulkhead.manual;

import dev.bulkhead.testing.DeployTools;
import dev.bulkhead.testing.ModelServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.ProviderServer;
import dev.bulkhead.testing.S3Server;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestServer;
import dev.bulkhead.testing.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the addresses and paths of one example into the tests' own. Its databases are new, and db1 and localhost hold a shop. */
final class StandIns implements AutoCloseable {

    private static final Pattern ADDRESS = Pattern.compile("(\\w+)://([^\\s/@]+@)?([\\w.-]+)(?::\\d+)?(/\\w+)?");
    private static final Pattern BROKERS = Pattern.compile("brokers: (\\[.*?]|[\\w.:,-]+)");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Z][A-Z0-9_]*)}");
    private static final String DRAFT = "```yaml\nsource:\n  url: %s\nsink:\n  url: %s\n```";

    private final ManualServers servers;
    private final Path folder;
    private final String example;
    private final Map<String, TestDatabase> databases = new HashMap<>();
    private final ProviderServer web = new ProviderServer();
    private final ModelServer anthropic = new ModelServer();
    private final ModelServer openAi = new ModelServer(ModelServer.Wire.OPENAI);

    StandIns(ManualServers servers, Path folder, String example) {
        this.servers = servers;
        this.folder = folder;
        this.example = example;
        web.handle(exchange -> {
            String end = exchange.getRequestURI().getPath().endsWith("/shop") ? "db1/shop" : "db2/warehouse";
            ProviderServer.reply(
                    exchange, 200, ProviderServer.login(map("postgresql://" + end), "app", ManualServers.PASSWORD));
        });
    }

    String map(String text) {
        String local = onDesk(text)
                .replaceAll("\\bhost: [\\w.-]+", "host: localhost")
                .replaceAll("\\bport: [1-9]\\d*", "port: " + DeployTools.freePort());
        local = BROKERS.matcher(local)
                .replaceAll(any -> "brokers: " + servers.kafka().brokers());
        return ADDRESS.matcher(local).replaceAll(address -> Matcher.quoteReplacement(own(address)));
    }

    /** Moves the absolute paths alone. */
    String onDesk(String text) {
        return text.replaceAll(
                "(?<=[\\s:\\[=])/(data|etc|var|run)/", Matcher.quoteReplacement(folder.toString()) + "/$1/");
    }

    private String own(MatchResult address) {
        String scheme = address.group(1);
        String path = Objects.toString(address.group(4), "");
        return switch (scheme) {
            case "postgresql", "postgres", "mysql", "mariadb" -> {
                TestServer server = scheme.startsWith("p") ? servers.postgres : servers.mariaDb;
                yield scheme + "://" + Objects.toString(address.group(2), "") + "localhost:" + server.port() + "/"
                        + database(server, address.group(3), path).name();
            }
            case "http", "https" ->
                address.group(3).startsWith("minio")
                        ? S3Server.shared().endpoint()
                        : (path.equals("/v1") ? openAi.url() : webRoot()) + path;
            case "s3" -> S3Server.shared().newLocation() + path;
            default -> throw new AssertionError("No server of the tests stands for " + address.group());
        };
    }

    TestDatabase database(TestServer server, String host, String path) {
        return databases.computeIfAbsent(server.port() + host + path, any -> {
            TestDatabase database = server.database();
            if (host.matches("db1.*|localhost") || (host.equals("127.0.0.1") && path.equals("/shop"))) {
                database.execute(Unchecked.get(() ->
                        server instanceof PostgresServer ? shop() : Files.readString(Path.of("config/shop.sql"))));
            } else if (path.equals("/crm")) {
                database.execute("CREATE TABLE contacts (user_id int PRIMARY KEY, address text)");
            } else if (path.equals("/jobs")) {
                database.execute("CREATE SCHEMA ops");
            }
            return database;
        });
    }

    private String shop() throws IOException {
        String[] parts =
                Files.readString(Path.of("src/test/resources/manual/shop.sql")).split("-- for: ", -1);
        return parts[0]
                + Stream.of(parts)
                        .skip(1)
                        .map(part -> part.split("\n", 2))
                        .filter(part ->
                                Pattern.compile(part[0]).matcher(example).find())
                        .map(part -> part[1])
                        .collect(Collectors.joining());
    }

    /** A value for each variable that the text refers to. */
    Map<String, String> variables(String text) {
        Map<String, String> variables = new HashMap<>();
        VARIABLE.matcher(text).results().map(name -> name.group(1)).forEach(name -> variables.put(name, value(name)));
        return variables;
    }

    private String value(String name) {
        if (name.endsWith("_URL")) {
            return map(
                    name.matches("(SHOP|SOURCE)_URL") ? "postgresql://app@db1/shop" : "postgresql://app@db2/warehouse");
        }
        if (name.startsWith("S3_")) {
            return name.contains("SECRET") ? S3Server.SECRET_KEY : S3Server.ACCESS_KEY;
        }
        return name.endsWith("WEBHOOK")
                ? webRoot()
                : name.endsWith("PASSWORD") ? ManualServers.PASSWORD : ProviderServer.TOKEN;
    }

    /** The variables that choose a stand-in for the model, which drafts a copy between the URLs that the request names. */
    Map<String, String> model() {
        List<String> urls = Pattern.compile("postgresql://[\\w@/]+|\\$\\{\\w+_URL}")
                .matcher(example)
                .results()
                .map(url -> map(url.group()))
                .toList();
        String draft = urls.size() < 2
                ? DRAFT.formatted("${SOURCE_URL}", "${SINK_URL}")
                : example.indexOf("warehouse") < example.indexOf("/shop")
                        ? DRAFT.formatted(urls.get(1), urls.get(0))
                        : DRAFT.formatted(urls.get(0), urls.get(1));
        return (example.contains("OPENAI_") ? openAi : anthropic)
                .answer(draft, draft)
                .environment();
    }

    private String webRoot() {
        return web.url().substring(0, web.url().indexOf("/logins"));
    }

    @Override
    public void close() {
        web.close();
        anthropic.close();
        openAi.close();
    }
}
