package dev.bulkhead.seatunnel;

import dev.bulkhead.option.Value;
import dev.bulkhead.seatunnel.hocon.Variables;
import java.net.URL;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The keys with which a plugin reaches its database. */
final class Login {

    /** Up to the database, the database, and the parameters. A reference may stand within any of them. */
    private static final Pattern URL =
            Pattern.compile("(?s)(jdbc:[\\w:]++//(?:\\$\\{[^}]*+}|[^/?])*+)/?([^?]*+)(?:\\?(.*))?");

    private final Block block;
    private final Setting url;
    private final Optional<String> template;
    private final String seen;
    private final Dialect dialect;
    private final Map<String, Setting> properties;

    /** {@code usual} counts if neither the URL nor the driver can be seen. */
    Login(Block block, Dialect usual) {
        this.block = block;
        url = block.get("url", "base-url").required("give the database's JDBC URL");
        // In front of an at sign, a reference's default could not be told from a password.
        template = url.kept()
                .map(value -> value.text().strip())
                .flatMap(text -> text.matches("(?s).*:-.*@.*") ? url.text().map(Variables::escape) : Optional.of(text));
        seen = url.peek()
                .map(text -> Variables.escape(text.strip()))
                .or(() -> template)
                .orElse("");
        Optional<String> driver = block.get("driver").peek();
        dialect = seen.startsWith("jdbc:")
                ? Dialect.of(seen)
                : driver.map(Dialect::of).orElse(usual);
        properties = block.under("properties");
        if (seen.isEmpty() || dialect != Dialect.OTHER) {
            for (String key : new String[] {"dialect", "compatible_mode"}) {
                Setting setting = block.get(key);
                if (setting.text().orElse("").matches("(?i)|mysql|mariadb|postgres(ql|low)?")) {
                    setting.idle("the URL says which database it is");
                } else {
                    setting.refuse("only PostgreSQL, MySQL and MariaDB themselves are served under such a URL");
                }
            }
        } else {
            block.tuning("dialect", "compatible_mode");
        }
        Setting kerberos = block.get("use_kerberos");
        if (kerberos.flag(false)) {
            kerberos.refuse("set up Kerberos through the driver's properties");
        }
        block.tuning("kerberos_principal", "kerberos_keytab_path", "krb5_path");
        block.tuning("connection_check_timeout_sec", "connect_timeout_ms", "socket_timeout_ms");
    }

    Dialect dialect() {
        return dialect;
    }

    /** The database that the URL names. */
    Optional<String> database() {
        return parts(seen).map(url -> url.group(2)).filter(name -> !name.isEmpty() && !name.contains("${"));
    }

    /** A setting of the driver, in the URL or beside it. */
    Optional<String> parameter(String name) {
        return Optional.ofNullable(properties.get(name))
                .flatMap(Setting::peek)
                .or(() -> Optional.ofNullable(parameters(seen).get(name)));
    }

    /** Writes the keys of an end. A PostgreSQL connection sees one database, so the URL is pointed at the one that is meant. */
    void write(String end, Optional<String> database, Keys job) {
        Optional<String> other = database.filter(
                name -> dialect == Dialect.POSTGRES && !database().equals(Optional.of(name)));
        if (other.isPresent() && database().isPresent()) {
            url.warn("names another database than " + other.get()
                    + ", in which the tables are; the job connects to that");
        }
        ConnectorJ driver = new ConnectorJ(this::parameter);
        job.put(end + ".url", template.map(text -> {
            String adapted = adapt(seen, other, driver);
            return url.template(
                    adapted.equals(seen) ? text : text.startsWith("jdbc:") ? adapt(text, other, driver) : adapted);
        }));
        job.put(end + ".user", block.get("username", "user").kept())
                .put(end + ".password", block.get("password").secret());
        properties.forEach((name, setting) -> {
            if (dialect != Dialect.MYSQL || driver.passes(name, setting)) {
                Optional<Value.Scalar> value = setting.kept();
                job.put(end + ".properties." + name, value);
            }
        });
        if (dialect == Dialect.MYSQL) {
            driver.sslMode(url).ifPresent(mode -> job.put(end + ".properties.sslMode", mode));
        }
    }

    private String adapt(String text, Optional<String> database, ConnectorJ driver) {
        return parts(text)
                .filter(any -> dialect != Dialect.OTHER)
                .map(parts -> {
                    StringBuilder adapted = new StringBuilder(parts.group(1))
                            .append('/')
                            .append(database.map(Variables::escape).orElse(parts.group(2)));
                    char separator = '?';
                    for (String parameter : query(parts)) {
                        if (dialect != Dialect.MYSQL || driver.passes(parameter.split("=", 2)[0], url)) {
                            adapted.append(separator).append(parameter);
                            separator = '&';
                        }
                    }
                    return adapted.toString();
                })
                .orElse(text);
    }

    private static Map<String, String> parameters(String url) {
        Map<String, String> parameters = new LinkedHashMap<>();
        for (String parameter : parts(url).map(Login::query).orElse(new String[0])) {
            String[] pair = parameter.split("=", 2);
            parameters.put(pair[0], pair.length == 2 ? pair[1] : "");
        }
        return parameters;
    }

    private static String[] query(Matcher url) {
        return url.group(3) == null ? new String[0] : url.group(3).split("&", -1);
    }

    private static Optional<Matcher> parts(String url) {
        return Optional.of(URL.matcher(url)).filter(Matcher::matches);
    }
}
