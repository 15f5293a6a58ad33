package dev.bulkhead.assist.privacy;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A URL of PostgreSQL, MySQL or MariaDB that is so plain that every driver reads it alike.
 *
 * @param servers each as {@code host:port}, in lower case
 * @param parameters each as {@code name=value}
 */
record ServerUrl(List<String> servers, String user, String password, String database, List<String> parameters) {
    static final String HOST = "(?:[\\p{L}\\w][\\p{L}\\w.-]{0,254}+|\\[[\\p{XDigit}:.]{2,45}+]|\\$\\{\\w++})";
    static final String PORT = "(?:[0-9]{1,5}+|\\$\\{\\w++})";

    private static final String SERVER = HOST + "(?::" + PORT + ")?+";
    private static final Pattern PLAIN = Pattern.compile("(?i)(?:jdbc:)?+(postgres(?:ql)?+|mysql|mariadb)://"
            + "(?:([^\\s:/?@;,()]*+)(?::([^\\s/?@]*+))?+@)?+(" + SERVER + "(?:," + SERVER + ")*+)"
            + "(?:/([\\p{L}\\w.${}-]*+))?+(?:\\?([^\\s;#]*+))?+");
    private static final Pattern WITH_PORT = Pattern.compile(HOST + ":" + PORT);

    static Optional<ServerUrl> parse(String text) {
        Matcher url = PLAIN.matcher(text);
        if (!url.matches()) {
            return Optional.empty();
        }
        int port = url.group(1).toLowerCase(Locale.ROOT).startsWith("p") ? 5432 : 3306;
        return Optional.of(new ServerUrl(
                Stream.of(url.group(4).split(",", -1))
                        .map(server -> withPort(server, port))
                        .toList(),
                Objects.requireNonNullElse(url.group(2), ""),
                Objects.requireNonNullElse(url.group(3), ""),
                Objects.requireNonNullElse(url.group(5), ""),
                Stream.of(Objects.requireNonNullElse(url.group(6), "").split("&", -1))
                        .filter(pair -> !pair.isEmpty())
                        .toList()));
    }

    static String withPort(String server, int usual) {
        return (WITH_PORT.matcher(server).matches() ? server : server + ":" + usual).toLowerCase(Locale.ROOT);
    }
}
