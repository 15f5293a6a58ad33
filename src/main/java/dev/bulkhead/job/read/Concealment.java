package dev.bulkhead.job.read;

import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Value;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts references in place of the secrets among a job's dotted keys, so that it can be printed. */
final class Concealment {

    private static final Pattern LOGIN_KEY =
            Pattern.compile("(?s)(?:source|sink)\\.(?:password|url|properties\\.(.+))");
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(\\w++)(?::-([^}]*+))?}");
    private static final Pattern HIDDEN = Pattern.compile("\\*{3}");

    private final Consumer<Mistake> notes;

    Concealment(Consumer<Mistake> notes) {
        this.notes = notes;
    }

    Value.Mapping of(Value.Mapping job) {
        return new Value.Mapping(job.entries().stream().map(this::concealed).toList(), job.origin());
    }

    private Value.Entry concealed(Value.Entry entry) {
        Matcher key = LOGIN_KEY.matcher(entry.key());
        if (!key.matches()
                || !(entry.value() instanceof Value.Scalar value)
                || value.text().isEmpty()) {
            return entry;
        }
        String variable =
                entry.key().toUpperCase(Locale.ROOT).replace("PROPERTIES.", "").replaceAll("\\W", "_");
        String text = value.text();
        SecretFinder finder = new SecretFinder();
        if (entry.key().endsWith(".url") && key.group(1) == null) {
            finder.inspect(LoginOptions.URL, "", text);
            text = within(text, finder.secrets().redact(text), variable + "_SECRET", value);
        } else {
            finder.inspect(LoginOptions.PASSWORD, key.group(1) == null ? "" : key.group(1), text);
            text = finder.secrets().redact(text).equals(text) && key.group(1) != null
                    ? text
                    : reference(text, variable, value);
        }
        return new Value.Entry(entry.key(), new Value.Scalar(text, value.origin()), entry.origin());
    }

    /** Each stretch of a URL that its redaction hides becomes a reference. */
    private String within(String url, String redacted, String variable, Value.Scalar place) {
        Matcher stretches = Pattern.compile(
                        Stream.of(HIDDEN.split(redacted, -1))
                                .map(Pattern::quote)
                                .collect(Collectors.joining("(.+?)")),
                        Pattern.DOTALL)
                .matcher(url);
        if (!stretches.matches()) {
            return reference(url, variable, place);
        }
        Map<String, String> references = new HashMap<>();
        StringBuilder text = new StringBuilder();
        int done = 0;
        for (int group = 1; group <= stretches.groupCount(); done = stretches.end(group++)) {
            String name = references.isEmpty() ? variable : variable + "_" + (references.size() + 1);
            text.append(url, done, stretches.start(group))
                    .append(references.computeIfAbsent(
                            stretches.group(group), secret -> reference(secret, name, place)));
        }
        return text.append(url, done, url.length()).toString();
    }

    /** One that is a reference already only loses its default. */
    private String reference(String secret, String variable, Value.Scalar place) {
        Matcher given = REFERENCE.matcher(secret);
        boolean isReference = given.matches();
        if (isReference && "".equals(given.group(2))) {
            return secret;
        }
        String name = isReference ? given.group(1) : variable;
        notes.accept(new Mistake(
                place.origin(), "a secret is not printed; set the environment variable " + name + " to it"));
        return "${" + name + "}";
    }
}
