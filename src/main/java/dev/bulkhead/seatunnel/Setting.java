package dev.bulkhead.seatunnel;

import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Origin;
import dev.bulkhead.option.Value;
import dev.bulkhead.seatunnel.hocon.Hocon;
import dev.bulkhead.seatunnel.hocon.Variables;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * One key of a file, which may be absent. A value that is not what it is read as is reported, and yields nothing.
 *
 * @param path as messages name it, such as {@code Jdbc.url}
 */
record Setting(String path, Value value, Origin line, Findings findings) {

    private static final Pattern ITEM = Pattern.compile("\\s*+(?:\"([^\"]*+)\"|'([^']*+)'|([^,]++))\\s*+,?");

    boolean isGiven() {
        return !(value instanceof Value.Empty);
    }

    Setting required(String remedy) {
        if (!isGiven()) {
            mistake("is missing; " + remedy);
        }
        return this;
    }

    /** The text with its variables filled in, for a value that the translation depends on. */
    Optional<String> text() {
        return written(false).map(text -> {
            variables()
                    .open(text)
                    .forEach(name -> warn("cannot stay a reference, so the YAML has the present value of " + name));
            return variables().fill(text);
        });
    }

    /** The same if all its variables have values. Nothing is reported. */
    Optional<String> peek() {
        return value instanceof Value.Scalar scalar
                        && variables().missing(scalar.text(), false).isEmpty()
                ? Optional.of(variables().fill(scalar.text()))
                : Optional.empty();
    }

    /** A value that is handed on as it is, and so may stay a reference. */
    Optional<Value.Scalar> kept() {
        return kept(false);
    }

    Optional<Value.Scalar> secret() {
        return kept(true);
    }

    boolean flag(boolean otherwise) {
        return oneOf("true", "false", "yes", "no", "on", "off")
                .map(List.of("true", "yes", "on")::contains)
                .orElse(otherwise);
    }

    Optional<Long> number(long least, long most) {
        return text().flatMap(text -> {
            Optional<Long> number = Optional.of(text.strip().replaceFirst("\\.0++$", ""))
                    .filter(digits -> digits.matches("-?[0-9]{1,18}"))
                    .map(Long::valueOf)
                    .filter(found -> found >= least && found <= most);
            return number.isPresent() ? number : unfit("must be a whole number from " + least + " to " + most);
        });
    }

    /** The choice as it is spelled here. Case does not count, nor a dash in place of an underscore. */
    Optional<String> oneOf(String... choices) {
        return text().flatMap(text -> List.of(choices).stream()
                .filter(choice -> folded(choice).equals(folded(text)))
                .findFirst()
                .or(() -> unfit("must be one of " + String.join(", ", choices))));
    }

    Optional<String> regex() {
        return text().flatMap(text -> {
            try {
                return Optional.of(Pattern.compile(text).pattern());
            } catch (PatternSyntaxException e) {
                return unfit("is not a regular expression: " + e.getDescription());
            }
        });
    }

    /** A list's entries. A text stands for the list that it spells, as a variable's value does. */
    List<Setting> items() {
        if (value instanceof Value.Sequence list) {
            return list.items().stream()
                    .map(item -> new Setting(path, item, item.origin(), findings))
                    .toList();
        }
        if (value instanceof Value.Mapping) {
            return List.of(this);
        }
        return ITEM.matcher(text().orElse("").strip().replaceFirst("(?s)^\\[(.*)]$", "$1"))
                .results()
                .map(item -> item.group(3) == null
                        ? item.group(item.group(1) == null ? 2 : 1)
                        : item.group(3).strip())
                .map(this::with)
                .toList();
    }

    List<String> texts() {
        return items().stream()
                .flatMap(item -> item.isGiven()
                        ? item.text().stream()
                        : item.<String>unfit("holds null; put that in quotes, or remove it").stream())
                .toList();
    }

    /** The keys of a map, of which there are none if it is absent. */
    Block block() {
        Optional<Value.Mapping> map = value instanceof Value.Mapping given
                ? Optional.of(given)
                : value instanceof Value.Scalar ? text().flatMap(Hocon::inline) : Optional.empty();
        if (map.isEmpty() && isGiven()) {
            mistake("must be a map, written as { key = value }");
        }
        return new Block(
                path,
                map.map(Value.Mapping::entries).orElse(List.of()).stream()
                        .map(entry -> value instanceof Value.Scalar
                                ? new Value.Entry(entry.key(), entry.value(), line)
                                : entry)
                        .toList(),
                line,
                findings);
    }

    /** The same key with a part of its text, or with what was made of that. */
    Setting with(String text) {
        return new Setting(path, new Value.Scalar(text, line), line, findings);
    }

    /** For what the job's own validation finds in a value that was made of this one. */
    Origin origin() {
        return new Origin(line.line(), line.label() + ", " + path);
    }

    /** A value of the job, in which <code>${</code> starts a reference. */
    Value.Scalar template(String text) {
        return new Value.Scalar(text, origin());
    }

    Value.Scalar literal(String text) {
        return template(Variables.escape(text));
    }

    void mistake(String problem) {
        findings.undecided(origin());
        findings.mistake(new Mistake(line, path + " " + problem));
    }

    void warn(String remark) {
        findings.warn(new Mistake(line, path + " " + remark));
    }

    /** Refuses the key if it is there. */
    void refuse(String remedy) {
        if (isGiven()) {
            mistake("is not supported, and would change the result; " + remedy);
        }
    }

    /** Warns of the key if it is there. */
    void idle(String reason) {
        if (isGiven()) {
            warn("has no effect: " + reason);
        }
    }

    <T> Optional<T> unfit(String problem) {
        mistake(problem);
        return Optional.empty();
    }

    private Optional<Value.Scalar> kept(boolean secret) {
        if (peek().isEmpty()) {
            findings.undecided(origin());
        }
        return written(true).map(text -> template(variables().template(text, secret)));
    }

    private Optional<String> written(boolean forTemplate) {
        if (!(value instanceof Value.Scalar scalar)) {
            return isGiven() ? unfit("must be one value, not a list or a map") : Optional.empty();
        }
        List<String> missing = variables().missing(scalar.text(), forTemplate);
        missing.forEach(name ->
                mistake("needs the variable " + name + "; give it with -i " + name + "=VALUE, or in the environment"));
        return Optional.of(scalar.text()).filter(any -> missing.isEmpty());
    }

    private Variables variables() {
        return findings.variables();
    }

    private static String folded(String text) {
        return text.strip().toLowerCase(Locale.ROOT).replace('-', '_');
    }
}
