package dev.bulkhead.assist.privacy;

import dev.bulkhead.job.Percent;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The secrets of one command, and the names of their placeholders. It lives in memory only. */
final class Vault {
    static final int MAX_SECRETS = 500;
    static final Pattern REFERENCE = Pattern.compile("\\$\\{([A-Za-z_]\\w{0,200}+)");

    /** A password that is also part of many harmless words and numbers. */
    private static final Pattern COMMON = Pattern.compile("[a-z]{1,8}|[0-9]{1,5}");

    private static final Pattern NAME_IN_ADDRESS = Pattern.compile(
            "(?:://|\\b(?:user|dbname|host)[=:] ?+)([\\w.-]{1,64}+)|@([\\w.-]{1,64}+)|[\\w\\]]/([\\w-]{1,64}+)(?![^\\s@]{0,200}+@)");
    private static final Pattern PLAIN_NAME = Pattern.compile("[a-z][a-z0-9_-]{0,14}+");
    private static final int MAX_NAMES = 10_000;

    private final Map<String, String> environment;
    private final Map<String, String> labels = new HashMap<>();
    private final Map<String, String> names = new HashMap<>();
    private final Map<String, String> held = new HashMap<>();
    private final Set<String> reserved = new HashSet<>();

    /** To hide these wherever they stand would garble a request, and show which word is the password. */
    private final Set<String> words = new HashSet<>(Set.of(
            "password",
            "secret",
            "token",
            "postgres",
            "postgresql",
            "mysql",
            "mariadb",
            "bulkhead",
            "source",
            "sink",
            "table",
            "tables",
            "user",
            "name",
            "true",
            "false",
            "none",
            "value"));

    Vault(Map<String, String> environment) {
        this.environment = environment;
        new TreeMap<>(environment).forEach((name, value) -> {
            if (SecretNames.isSecretVariable(name) && !value.isBlank()) {
                labels.putIfAbsent(value, name);
                // One that needs escapes gets a name of its own, whose spelling can follow its place.
                if (Percent.encode(value).equals(value)) {
                    names.putIfAbsent(value, name);
                }
            } else if (value.contains("://")) {
                UrlSecrets.find(value, secret -> labels.putIfAbsent(secret.value(), secret.label()));
                notice(value);
            } else if (name.matches(".*(?:USER|USERNAME|DATABASE|_DB)")) {
                words.add(value);
            }
        });
        labels.keySet().removeIf(String::isBlank);
    }

    /** Notes the placeholders that a text already has, and the names of its users, hosts and databases. */
    void notice(String text) {
        REFERENCE
                .matcher(text)
                .results()
                .limit(Math.max(0, MAX_NAMES - reserved.size()))
                .forEach(name -> reserved.add(name.group(1)));
        NAME_IN_ADDRESS
                .matcher(text)
                .results()
                .limit(Math.max(0, MAX_NAMES - words.size()))
                .forEach(match -> {
                    String name = match.group(match.group(1) != null ? 1 : match.group(2) != null ? 2 : 3);
                    if (PLAIN_NAME.matcher(name).matches()) {
                        words.add(name);
                    }
                });
    }

    void watch(String value) {
        labels.putIfAbsent(value, "secret");
    }

    /** Gives the secret a placeholder, which it keeps. */
    String keep(Finding secret) {
        String name = names.get(secret.value());
        if (name == null) {
            if (held.size() == MAX_SECRETS) {
                throw new IllegalArgumentException("there are more than " + MAX_SECRETS
                        + " passwords and tokens in what you wrote; write ${NAME} in their place, or paste less");
            }
            name = freeName(secret);
            names.put(secret.value(), name);
            labels.put(secret.value(), secret.label());
            held.put(name, secret.value());
        }
        return "${" + name + "}";
    }

    Optional<String> placeholder(String value) {
        return Optional.ofNullable(names.get(value)).map(name -> "${" + name + "}");
    }

    /** The value of a placeholder that the environment lacks. */
    Optional<String> held(String name) {
        return Optional.ofNullable(held.get(name));
    }

    /** Finds the known secrets, also as a URL spells them. One that could be a word counts only as a whole word. */
    void find(String text, boolean evenCommon, Consumer<Finding> found) {
        labels.forEach((value, label) -> {
            boolean common = COMMON.matcher(value).matches();
            if (value.length() < 4 || words.contains(value) || (common && !evenCommon)) {
                return;
            }
            for (String spelling : new HashSet<>(List.of(value, Percent.encode(value)))) {
                for (int at = text.indexOf(spelling); at >= 0; at = text.indexOf(spelling, at + spelling.length())) {
                    int end = at + spelling.length();
                    if (!common || !(isWordPart(text, at - 1) || isWordPart(text, end))) {
                        found.accept(new Finding(at, end, value, label));
                    }
                }
            }
        });
    }

    private String freeName(Finding secret) {
        String label = secret.label()
                .toUpperCase(Locale.ROOT)
                .replaceAll("[^A-Z0-9]++", "_")
                .replaceAll("^[0-9_]++|_$", "");
        boolean tells =
                secret.value().length() > 2 && label.contains(secret.value().toUpperCase(Locale.ROOT));
        String stem = label.isEmpty() || tells ? "HIDDEN" : label;
        String name = stem;
        for (int number = 2;
                environment.containsKey(name) || reserved.contains(name) || held.containsKey(name);
                number++) {
            name = stem + "_" + number;
        }
        return name;
    }

    private static boolean isWordPart(String text, int at) {
        return at >= 0 && at < text.length() && (Character.isLetterOrDigit(text.charAt(at)) || text.charAt(at) == '_');
    }
}
