package dev.bulkhead.job.read;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.Role;
import dev.bulkhead.option.Condition;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Rule;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.option.ValueType;
import dev.bulkhead.plugin.Connector;
import dev.bulkhead.plugin.Login;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The keys that say how to reach a database, relative to their section. */
final class LoginOptions {

    static final ScalarType.Text PLUGIN_NAME = new ScalarType.Text(" *[\\w.-]{1,60} *", "a plugin's name");

    static final Option<String> TYPE =
            Option.of("type", PLUGIN_NAME, "The connector. By default the one that serves the URL.");
    static final Option<String> DATASOURCE = Option.of(
            "datasource",
            new ScalarType.Text(
                    "\\w[\\w.-]{0,199}", "a name of up to 200 ASCII letters, digits, dots, dashes and underscores"),
            "Takes the URL and the login from this [datasource](datasources.md).");
    static final Option<DatabaseUrl> URL = Option.of(
                    "url",
                    DatabaseUrl.TYPE,
                    "The database: a JDBC URL, or `postgresql://user:password@host/database`, or the same with"
                            + " `mysql://` or `mariadb://`.")
            .asSecret();
    static final Option<String> USER =
            Option.of("user", ScalarType.Text.ANY, "The login. It replaces one in front of the URL's host.");
    static final Option<String> PASSWORD = Option.of(
                    "password", ScalarType.Text.ANY, "The password. It replaces one in front of the URL's host.")
            .asSecret();
    static final Option<Map<String, String>> PROPERTIES = Option.of(
                    "properties",
                    new ValueType.TextMap(ScalarType.Text.ANY, false),
                    "Settings for the JDBC driver, such as `sslmode: verify-full`.")
            .asSecret();
    static final Option<Integer> MAX_CONNECTIONS = Option.of(
            "max_connections",
            new ScalarType.Whole(2, 10_000),
            "The most connections that the job opens to this database; a cluster's workers get equal parts. By default, what its workers need.");

    static final OptionRules CONNECTION = OptionRules.of(URL, USER, PASSWORD, DATASOURCE, PROPERTIES, MAX_CONNECTIONS)
            .with(
                    new Rule.Exclusive(URL, DATASOURCE),
                    new Rule.Exclusive(USER, DATASOURCE),
                    new Rule.Exclusive(PASSWORD, DATASOURCE));
    static final OptionRules END = OptionRules.of(TYPE).and(CONNECTION);

    /** The keys that decide which connector an end has, and so which further keys. */
    static final OptionRules CHOICE = OptionRules.of(TYPE, URL, DATASOURCE);

    /** Whether a section names a database. */
    static final Condition GIVEN =
            new Condition.AnyOf(List.of(new Condition.Given(URL), new Condition.Given(DATASOURCE)));

    private LoginOptions() {}

    /** The keys of a section that need not name a database. {@code url} is {@link #URL}, or says more. */
    static OptionRules optional(Option<DatabaseUrl> url) {
        return OptionRules.of(url, USER, PASSWORD, DATASOURCE, PROPERTIES)
                .with(
                        new Rule.Exclusive(url, DATASOURCE),
                        new Rule.OnlyWhen(USER, new Condition.Given(url)),
                        new Rule.OnlyWhen(PASSWORD, new Condition.Given(url)),
                        new Rule.OnlyWhen(PROPERTIES, GIVEN));
    }

    /** The connector for the section's URL, if it has one. */
    static Optional<Connector> connector(
            Options job, String section, Connectors connectors, Consumer<Mistake> mistakes) {
        Option<DatabaseUrl> key = URL.under(section);
        Optional<DatabaseUrl> url = job.find(key);
        Optional<Connector> connector = url.flatMap(given -> connectors.find(given.jdbc()));
        if (url.isPresent() && connector.isEmpty()) {
            mistakes.accept(new Mistake(
                    job.origin(key),
                    key.key() + ": no driver serves this " + url.get().scheme()
                            + " URL; correct it, or put its JDBC driver's jar into plugins/"));
        }
        return connector;
    }

    static Login login(Options section) {
        return section.get(URL)
                .login(
                        section.find(USER).orElse(null),
                        section.find(PASSWORD).orElse(null),
                        section.find(PROPERTIES).orElse(Map.of()));
    }

    /** The keys of an end that its connector has no use for. */
    static List<Option<?>> withheld(Role end, Connector connector) {
        return connector.hasUrl() ? List.of() : CONNECTION.under(end.section()).options();
    }

    static Rule needsUrl(Role end) {
        return new Rule.RequiredWhen(URL, new Condition.Absent(DATASOURCE)).under(end.section());
    }
}
