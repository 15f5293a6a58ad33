package dev.bulkhead.job.read;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.job.TextFile;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.Validator;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands <code>${NAME}</code>, <code>${NAME:-default}</code> and <code>${file:path}</code> in a job's values. */
final class References implements Validator.Substitution {

    private static final Pattern VARIABLE = Pattern.compile("(?s)([A-Za-z_]\\w*+)(?::-(.*))?");
    private static final String FILE = "file:";
    private static final String ESCAPE = "write $${ for a literal ${";
    /** What Java makes of a byte that the locale's character set lacks. */
    private static final int UNDECODED = 0xFFFD;

    private static final int MAX_DEPTH = 8;
    private static final int MAX_LENGTH = 4 << 20;

    private final Map<String, String> environment;
    private final SecretFinder secrets;
    /** A pipe can be read only once. */
    private final Map<String, String> files = new HashMap<>();

    References(Map<String, String> environment, SecretFinder secrets) {
        this.environment = environment;
        this.secrets = secrets;
    }

    @Override
    public String apply(Option<?> option, String name, String text) {
        String expanded = expand(text, option.placeholders(), 0);
        if (option.secret()) {
            secrets.inspect(option, name, expanded);
        }
        return expanded;
    }

    /** What a reference yields is never expanded again, so a password may hold anything. */
    private String expand(String text, List<String> placeholders, int depth) {
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("references may be nested at most " + MAX_DEPTH + " deep");
        }
        StringBuilder expanded = new StringBuilder();
        Set<String> problems = new LinkedHashSet<>();
        int done = 0;
        for (int start = text.indexOf("${"); start >= 0; start = text.indexOf("${", done)) {
            if (start > done && text.charAt(start - 1) == '$') {
                expanded.append(text, done, start).append('{');
                done = start + 2;
                continue;
            }
            int end = closingBrace(text, start);
            expanded.append(text, done, start);
            try {
                expanded.append(resolve(text.substring(start + 2, end), placeholders, depth));
            } catch (IllegalArgumentException e) {
                problems.add(e.getMessage());
            }
            if (expanded.length() > MAX_LENGTH) {
                throw new IllegalArgumentException("its references yield more than the limit of 4 MB");
            }
            done = end + 1;
        }
        if (!problems.isEmpty()) {
            throw new IllegalArgumentException(String.join(". Also, ", problems));
        }
        return expanded.append(text, done, text.length()).toString();
    }

    private static int closingBrace(String text, int start) {
        int open = 0;
        for (int at = start; at < text.length(); at++) {
            if (text.startsWith("${", at)) {
                open++;
            } else if (text.charAt(at) == '}' && --open == 0) {
                return at;
            }
        }
        throw new IllegalArgumentException("a ${ is not closed; " + ESCAPE);
    }

    private String resolve(String reference, List<String> placeholders, int depth) {
        if (placeholders.contains(reference)) {
            return "${" + reference + "}";
        }
        if (reference.startsWith(FILE)) {
            return files.computeIfAbsent(expand(reference.substring(FILE.length()), List.of(), depth + 1), this::read);
        }
        Matcher variable = VARIABLE.matcher(reference);
        if (!variable.matches()) {
            throw new IllegalArgumentException(
                    "a reference must be ${NAME}, ${NAME:-default} or ${file:path}; " + ESCAPE);
        }
        String name = variable.group(1);
        String value = environment.get(name);
        if (variable.group(2) != null && (value == null || value.isEmpty())) {
            return expand(variable.group(2), placeholders, depth + 1);
        }
        if (value == null) {
            throw new IllegalArgumentException("the environment variable " + name + " is not set; set it, or "
                    + (placeholders.isEmpty()
                            ? "write ${" + name + ":-default}"
                            : placeholders.stream().collect(joining("}, ${", "use ${", "}"))));
        }
        if (value.indexOf(UNDECODED) >= 0) {
            throw new IllegalArgumentException("the environment variable " + name
                    + " cannot be read in this locale; set LC_ALL=C.UTF-8, or use ${file:path}");
        }
        return value;
    }

    private String read(String path) {
        try {
            String content = TextFile.read(Path.of(path), 1).replaceFirst("\\r?\\n\\z", "");
            secrets.add(content);
            return content;
        } catch (IOException e) {
            throw new IllegalArgumentException("the file " + path + " " + e.getMessage(), e);
        } catch (InvalidPathException e) {
            throw new IllegalArgumentException("the file " + path + " has a name that this system cannot use", e);
        }
    }
}
