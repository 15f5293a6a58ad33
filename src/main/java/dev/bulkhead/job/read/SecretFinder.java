package dev.bulkhead.job.read;

import dev.bulkhead.job.Percent;
import dev.bulkhead.job.Secrets;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.option.ValueType;
import dev.bulkhead.plugin.Login;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Collects the secrets among a job's values. */
final class SecretFinder {

    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i)passw|pwd|passphrase|secret|token|credential|jaas|(api|access|private|account)_?key"
                    + "|keystore[._-]?key|user[._-]?info");

    /** An option of a JAAS login module, with its value in quotes or bare. */
    private static final Pattern JAAS_OPTION =
            Pattern.compile("(?s)(?<![\\w.$-])([\\w.$-]++)\\s*+=\\s*+(?:([\"'])((?:\\\\.|(?!\\2).)*+)\\2|([^\\s;]++))");

    private static final List<Pattern> PARAMETERS = List.of(
            Pattern.compile("[?&]([\\w.-]++)=([^&]*+)"),
            Pattern.compile("[;:] *+([\\w.-]++) *+= *+([^;]*+)"),
            Pattern.compile("[;:] *+([\\w.-]++) *+= *+\\{((?:[^}]++|}})*+)}"),
            Pattern.compile("[(,]([\\w.-]++)=([^,)]*+)"));

    private static final List<Pattern> LOGINS = List.of(
            Pattern.compile("^[\\w:+-]*+//[^:/?;]*+:(?![0-9]++[/;,])(.*)@"),
            Pattern.compile("^jdbc:oracle:\\w++:[^/@]++/\"?(.*?)\"?@(?!.*@)"));

    private final Secrets found = new Secrets(List.of());

    void add(String secret) {
        found.add(secret);
    }

    /** Looks at the value of an option that is declared secret, or at the entry {@code name} of such a map. */
    void inspect(Option<?> option, String name, String value) {
        if (option.type() instanceof ValueType.TextMap map && map.values().equals(ScalarType.Text.TOKEN)) {
            add(value);
        } else if (!name.isEmpty()) {
            addIfSecret(name, value);
            if (name.toLowerCase(Locale.ROOT).contains("jaas")) {
                inspectJaas(value);
            }
            if (value.contains("://")) {
                inspectUrl(value.strip());
            }
        } else if (option.type().equals(DatabaseUrl.TYPE)) {
            inspectUrl(value.strip());
        } else {
            add(value);
            if (option.key().endsWith(".uri")) {
                // Camel spells an endpoint's URI with two slashes, and sorts its options.
                add(value.replaceFirst(":(//)?", "://").split("\\?", -1)[0]);
                inspectUrl(value);
            }
        }
    }

    void inspect(Login login) {
        Optional.ofNullable(login.password()).ifPresent(this::add);
        login.properties().forEach(this::addIfSecret);
        inspectUrl(login.url().strip());
    }

    /** Those that it has found, and will find. */
    Secrets secrets() {
        return found;
    }

    /** What stays the same of a JDBC URL when the user or a secret in it is replaced. */
    static String withoutLogin(String url) {
        String rest = url;
        for (Pattern parameter : PARAMETERS) {
            rest = parameter
                    .matcher(rest)
                    .replaceAll(match -> match.group(1).matches("(?i)user(name)?|uid")
                                    || SECRET_NAME.matcher(match.group(1)).find()
                            ? ""
                            : "$0");
        }
        for (Pattern login : LOGINS) {
            rest = login.matcher(rest).replaceFirst("");
        }
        return rest;
    }

    private void inspectUrl(String url) {
        if (url.length() > DatabaseUrl.MAX_LENGTH) {
            return;
        }
        try {
            Optional.ofNullable(DatabaseUrl.parse(url).password()).ifPresent(this::add);
        } catch (IllegalArgumentException reportedElsewhere) {
            // The patterns below find what they can.
        }
        for (Pattern parameter : PARAMETERS) {
            parameter.matcher(url).results().forEach(match -> {
                addIfSecret(match.group(1), match.group(2));
                addIfSecret(match.group(1), Percent.decode(match.group(2)));
                addIfSecret(match.group(1), Percent.decode(match.group(2).replace('+', ' ')));
            });
        }
        for (Pattern login : LOGINS) {
            login.matcher(url).results().forEach(match -> {
                add(match.group(1));
                add(Percent.decode(match.group(1)));
            });
        }
    }

    private void inspectJaas(String login) {
        JAAS_OPTION.matcher(login).results().forEach(option -> {
            String value = option.group(option.group(3) == null ? 4 : 3);
            addIfSecret(option.group(1), value);
            addIfSecret(option.group(1), value.replaceAll("\\\\(.)", "$1"));
        });
    }

    private void addIfSecret(String name, String value) {
        if (SECRET_NAME.matcher(name).find() && !value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            add(value);
        }
    }
}
