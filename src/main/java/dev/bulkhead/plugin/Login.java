package dev.bulkhead.plugin;

import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is and how to log in, at one moment.
 *
 * @param url a JDBC URL
 * @param properties further settings for the driver
 */
public record Login(
        String url, @Nullable String user, @Nullable String password, Map<String, String> properties) {

    /** The driver's properties: the given defaults, overridden by the user's settings. */
    public Properties over(Map<String, String> defaults) {
        Properties all = new Properties();
        all.putAll(defaults);
        all.putAll(properties);
        if (user != null) {
            all.setProperty("user", user);
        }
        if (password != null) {
            all.setProperty("password", password);
        }
        return all;
    }

    /** The user, wherever it is given: by itself, as a property or as a parameter of the URL. */
    public Optional<String> namedUser() {
        return Optional.ofNullable(user)
                .or(() -> Optional.ofNullable(properties.get("user")))
                .or(() -> Pattern.compile("(?i)[?&;]user=([\\w.@-]+)(?:[&;]|$)")
                        .matcher(url)
                        .results()
                        .map(match -> match.group(1))
                        .findFirst());
    }

    /** Leaves out everything that may hold a secret. */
    @Override
    public String toString() {
        return "Login[user=" + user + "]";
    }
}
