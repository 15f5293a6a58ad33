package dev.bulkhead.job.read;

import dev.bulkhead.job.Percent;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.plugin.Login;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A JDBC URL, and the login that was written in front of its host. */
record DatabaseUrl(
        String jdbc, @Nullable String user, @Nullable String password) {

    static final ScalarType<DatabaseUrl> TYPE = new ScalarType.Syntax<>("a database URL", DatabaseUrl::parse);
    static final int MAX_LENGTH = 16_384;

    private static final Pattern KNOWN =
            Pattern.compile("(?is)(jdbc:)?(postgresql|postgres|mysql|mariadb)://(([^/?]*)([^?]*)(?:\\?(.*))?)");
    private static final Pattern HOSTS =
            Pattern.compile("(?:(?:[\\p{L}\\w.-]++|\\[[\\w:.%]++])(?::[0-9]{1,5})?+,?+)++|address=\\(.*");
    private static final Pattern SCHEME = Pattern.compile("jdbc:[\\w-]{1,30}:");

    /** Parameters of the vendors' own clients, which the drivers would ignore under these names. */
    private static final Map<String, String> DRIVER_NAMES = Map.of(
            "application_name", "ApplicationName",
            "connect_timeout", "connectTimeout",
            "ssl-mode", "sslMode",
            "ssl-ca", "serverSslCert");

    static DatabaseUrl parse(String typed) {
        String text = typed.strip();
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("must have at most " + MAX_LENGTH + " characters");
        }
        Matcher url = KNOWN.matcher(text);
        boolean known = url.matches();
        if (known && (url.group(1) == null || hasLogin(url))) {
            return convert(url);
        }
        if (known) {
            return new DatabaseUrl(prefix(url) + url.group(3), null, null);
        }
        if (!SCHEME.matcher(text).lookingAt()) {
            throw new IllegalArgumentException(
                    "must start with postgresql://, mysql://, mariadb:// or, for any JDBC driver, jdbc:NAME:");
        }
        return new DatabaseUrl(text, null, null);
    }

    /** The start of the URL, such as {@code jdbc:h2:}. */
    String scheme() {
        return scheme(jdbc);
    }

    static String scheme(String jdbc) {
        return jdbc.substring(0, jdbc.indexOf(':', "jdbc:".length()) + 1);
    }

    /** A user or password that is given replaces the URL's. */
    Login login(@Nullable String givenUser, @Nullable String givenPassword, Map<String, String> properties) {
        return new Login(
                jdbc,
                givenUser != null ? givenUser : user,
                givenPassword != null ? givenPassword : password,
                properties);
    }

    @Override
    public String toString() {
        return scheme();
    }

    private static boolean hasLogin(Matcher url) {
        return url.group(3).contains("@") && !HOSTS.matcher(url.group(4)).matches();
    }

    private static String prefix(Matcher url) {
        String scheme = url.group(2).toLowerCase(Locale.ROOT);
        return "jdbc:" + (scheme.equals("postgres") ? "postgresql" : scheme) + "://";
    }

    private static DatabaseUrl convert(Matcher url) {
        String authority = url.group(4);
        int at = authority.lastIndexOf('@');
        String hosts = authority.substring(at + 1);
        String path = url.group(5);
        String query = Objects.requireNonNullElse(url.group(6), "");
        if (!HOSTS.matcher(hosts).matches() || path.contains("@") || query.matches("[^=]*@.*")) {
            throw new IllegalArgumentException("must look like " + url.group(2)
                    + "://user:password@host:port/database; in a password, write / as %2F, ? as %3F and @ as %40");
        }
        Map<String, String> login = new HashMap<>();
        if (at > 0) {
            String[] parts = authority.substring(0, at).split(":", 2);
            login.put("user", parts[0].isEmpty() ? null : Percent.decode(parts[0]));
            login.put("password", parts.length == 2 ? Percent.decode(parts[1]) : null);
        }
        // The MariaDB driver decodes nothing. PostgreSQL's does, and takes a plus for a space.
        boolean decodes = prefix(url).contains("postgresql");
        UnaryOperator<String> forDriver = part -> decodes ? part.replace("+", "%2B") : Percent.decode(part);
        StringJoiner parameters = new StringJoiner("&", "?", "").setEmptyValue("");
        for (String parameter : query.split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            if (pair.length == 2 && (pair[0].equals("user") || pair[0].equals("password"))) {
                login.put(pair[0], Percent.decode(pair[1]));
            } else if (!parameter.isEmpty()) {
                parameters.add(DRIVER_NAMES.getOrDefault(pair[0], pair[0])
                        + forDriver.apply(parameter.substring(pair[0].length())));
            }
        }
        return new DatabaseUrl(
                prefix(url) + hosts + (path.isEmpty() ? "/" : forDriver.apply(path)) + parameters,
                login.get("user"),
                login.get("password"));
    }
}
