package dev.bulkhead.seatunnel.hocon;

import dev.bulkhead.option.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The values of <code>${name}</code>, <code>${name:default}</code> and <code>${?name}</code>.
 *
 * @param given those of the command line, which come first
 * @param keeps whether the others stay references where they can, for a job that is run later
 */
public record Variables(Map<String, String> given, Map<String, String> environment, boolean keeps) {

    /** Its groups are the question mark, the name and the default, which may hold a placeholder. */
    public static final Pattern REFERENCE =
            Pattern.compile("\\$\\{(\\??)([\\p{L}\\w.-]++)(?::((?:[^{}\\n]++|\\{[^{}\\n]*+})*+))?}");

    /** The names that stand for something of each table. */
    private static final Set<String> PLACEHOLDERS = Set.of(
            "database_name",
            "schema_name",
            "table_name",
            "schema_full_name",
            "table_full_name",
            "primary_key",
            "unique_key",
            "field_names",
            "partition_keys",
            "comment");

    /** A text as a job's value, in which nothing is a reference. */
    public static String escape(String literal) {
        return literal.replace("${", "$${");
    }

    public static boolean hasPlaceholder(String text) {
        return REFERENCE.matcher(text).results().anyMatch(reference -> PLACEHOLDERS.contains(reference.group(2)));
    }

    /** A variable without a value stays as it is, and so does a placeholder. */
    public String fill(String text) {
        return replace(text, UnaryOperator.identity(), (reference, before) -> filled(reference));
    }

    /** The text as a job's value. A secret stays a reference even if the command line has its value. */
    public String template(String text, boolean secret) {
        if (!keeps) {
            return escape(fill(text));
        }
        return replace(
                text,
                Variables::escape,
                (reference, before) -> isKept(reference, before, secret)
                        ? "${" + reference.group(2)
                                + defaultOf(reference).map(":-"::concat).orElse("") + "}"
                        : escape(filled(reference)));
    }

    /** The variables that have no value, and that {@link #fill} or else {@link #template} needs. */
    public List<String> missing(String text, boolean forTemplate) {
        return variables(text).stream()
                .filter(reference -> value(reference).isEmpty())
                .filter(reference -> !(forTemplate && isKept(reference, text.substring(0, reference.start()), false)))
                .map(reference -> reference.group(2))
                .distinct()
                .toList();
    }

    /** The variables whose value may be another by the time that the job is run. */
    public List<String> open(String text) {
        return variables(text).stream()
                .map(reference -> reference.group(2))
                .filter(name -> keeps && !given.containsKey(name))
                .distinct()
                .toList();
    }

    /** Whether it is just an optional variable that is not set, so that its key counts as not written. */
    public boolean vanishes(Value value) {
        return value instanceof Value.Scalar scalar
                && scalar.text().matches("\\$\\{\\?[^{}:]++}")
                && lookUp(scalar.text().substring(3, scalar.text().length() - 1))
                        .isEmpty();
    }

    private static List<MatchResult> variables(String text) {
        return REFERENCE
                .matcher(text)
                .results()
                .filter(reference -> !PLACEHOLDERS.contains(reference.group(2)))
                .toList();
    }

    private static String replace(
            String text, UnaryOperator<String> literals, BiFunction<MatchResult, String, String> references) {
        StringBuilder replaced = new StringBuilder();
        int done = 0;
        for (Matcher reference = REFERENCE.matcher(text); reference.find(); done = reference.end()) {
            String before = text.substring(done, reference.start());
            replaced.append(literals.apply(before)).append(references.apply(reference, before));
        }
        return replaced.append(literals.apply(text.substring(done))).toString();
    }

    /** A default with an equals or at sign may be a URL with a password, which has to be seen to be hidden. */
    private boolean isKept(MatchResult reference, String before, boolean secret) {
        String name = reference.group(2);
        return keeps
                && name.matches("[A-Za-z_]\\w*")
                && !PLACEHOLDERS.contains(name)
                && !before.endsWith("$")
                && (secret || !given.containsKey(name))
                && defaultOf(reference).orElse("").matches("[^{}=@]*");
    }

    private String filled(MatchResult reference) {
        return PLACEHOLDERS.contains(reference.group(2))
                ? reference.group()
                : value(reference).orElse(reference.group());
    }

    private Optional<String> value(MatchResult reference) {
        return lookUp(reference.group(2)).or(() -> defaultOf(reference));
    }

    private Optional<String> lookUp(String name) {
        return Optional.ofNullable(given.getOrDefault(name, environment.get(name)));
    }

    private static Optional<String> defaultOf(MatchResult reference) {
        return Optional.ofNullable(reference.group(3))
                .map(text -> text.replaceFirst("^\"(.*)\"$", "$1"))
                .or(() -> Optional.of("").filter(any -> !reference.group(1).isEmpty()));
    }
}
