package dev.bulkhead.assist.privacy;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes the values of rows out of pasted errors, statements and query results. */
final class PastedRows {
    static final String HIDDEN = "<value>";

    /** Up to the last bracket of the line, or over several lines up to the end of the sentence. */
    private static final String BRACKETED =
            "\\(((?:[^\\n]{0,2000}+\\n){0,20}?[^\\n]{0,2000}?(?=\\)(?:\\.?+\\r?+(?:\\n|\\z)| already| is | conflicts))|[^\\n]++)";

    /** Each hides its first group. A value may hold anything, so most take the rest of the line. */
    private static final List<Pattern> ERRORS = Stream.of(
                    "(?:\\b(?:[Kk]ey|llave|chave|chiave) \"?+|Ключ \"?+|[»«]\\h?+)\\([^\\n]{1,300}?\\)=" + BRACKETED,
                    "(?i:failing row contains) " + BRACKETED,
                    "Duplicate entry '([^\\n]{0,2000}(?=' for key)|[^\\n]++)",
                    "(?:[Ii]ncorrect|[Ii]nvalid|Truncated) [\\w -]{1,40}(?:value|string): '([^\\n]{0,2000}(?=' for column)|[^\\n]++)",
                    "(?:invalid input (?:syntax|value) for|out of range|malformed \\w{1,10}+ literal|invalid byte sequence for)[^:\\n]{0,100}+: (?=\"|0x)([^\\n]++)",
                    "\\b(?:value|Token) \"([^\\n]{0,2000}?)\" is (?:out of range|invalid)",
                    "\\b(?:COPY [^\\n]{1,200}?, line [0-9]{1,19}+(?:, column [^:\\n]{1,100}+)?+|JSON data, line [0-9]{1,19}+|parameter \\$[0-9]{1,5}+ =|[Pp]arameters(?=: \\$)):? ([^\\n]++)",
                    "(?:Value too long for column|Data conversion error converting|primary key violation:|constraint violation:|Cannot parse|For input string:) (?=\")([^\\n]++)",
                    "\\bthe row with (?=the key |[^\\n=:]{1,64}+=)([^\\n]++)",
                    "\\bthe target takes the key ([^\\n]++)",
                    "(?:: |since )the value ([^\\n]++)",
                    "\\bthe value ([^\\n]{1,200}?) (?:is too long|has [0-9]|is out of|does not fit|would be)")
            .map(Pattern::compile)
            .toList();

    private static final Pattern VALUES = Pattern.compile("(?i)\\bvalues\\s{0,20}+(?=\\()");
    private static final Pattern JSON_ROW =
            Pattern.compile("\"(?:rows?|original_data|data|before|after|old|key|values)\" ?+: ?+(?=[\\[{])");
    private static final Pattern JSON_TOKEN = Pattern.compile("(?s)\"(?:[^\"\\\\]|\\\\.)*+\"?+|.");
    private static final Pattern SQL_TOKEN =
            Pattern.compile("(?s)('(?:[^'\\\\]|\\\\.|'')*+'?+|\"[^\"]*+\"?+|[0-9][\\w.]*+)|[\\w:$]++|.");
    private static final Pattern RULE =
            Pattern.compile("(?=.*[-─═]{3})(?=.*[+|┼╪┬])[-+|: ─═┼╪├┤┌┐┬└┘┴╞╡]++\\r?+| ?-{5,}+\\r?+");
    private static final Pattern RECORD =
            Pattern.compile("-\\[ RECORD [0-9]++ ].*+\\r?+|\\*{5,}+ [0-9]++\\. row \\*++\\r?+");
    private static final Pattern COPY = Pattern.compile("(?i)COPY .{1,4000} FROM stdin[^;]{0,200}+;\\r?+");
    private static final Pattern FIELD = Pattern.compile("[^|:]{1,100}+[|:]");
    private static final Pattern COUNT = Pattern.compile("\\([0-9]++ rows?\\)\\r?+|[0-9]++ rows? in set.*+\\r?+");

    private PastedRows() {}

    static String hide(String text) {
        return hideInErrors(hideInJson(hideInStatements(hideInTables(text))));
    }

    static String hideInErrors(String text) {
        String rest = text;
        for (Pattern error : ERRORS) {
            rest = error.matcher(rest).replaceAll(match -> Matcher.quoteReplacement(hidden(match)));
        }
        return rest;
    }

    private static String hidden(MatchResult match) {
        String whole = match.group();
        return whole.substring(0, match.start(1) - match.start())
                + HIDDEN
                + whole.substring(match.end(1) - match.start());
    }

    /** Only literals go, so a statement for the sql sink keeps its parameters. */
    private static String hideInStatements(String text) {
        StringBuilder shown = new StringBuilder();
        Matcher values = VALUES.matcher(text);
        Matcher token = SQL_TOKEN.matcher(text);
        int done = 0;
        while (values.find(done)) {
            shown.append(text, done, values.end());
            done = values.end();
            int depth = 0;
            while (token.region(done, text.length()).lookingAt()) {
                char first = text.charAt(done);
                if (depth == 0 && first != '(' && first != ',' && !Character.isWhitespace(first)) {
                    break;
                }
                depth += first == '(' ? 1 : first == ')' ? -1 : 0;
                shown.append(token.group(1) == null ? token.group() : HIDDEN);
                done = token.end();
            }
        }
        return shown.append(text, done, text.length()).toString();
    }

    /** The row of a dead letter, or of a change's message. */
    private static String hideInJson(String text) {
        StringBuilder shown = new StringBuilder();
        Matcher row = JSON_ROW.matcher(text);
        Matcher token = JSON_TOKEN.matcher(text);
        int done = 0;
        while (row.find(done)) {
            shown.append(text, done, row.end()).append(HIDDEN);
            done = row.end();
            for (int depth = 0;
                    (depth > 0 || done == row.end())
                            && token.region(done, text.length()).lookingAt();
                    done = token.end()) {
                char first = text.charAt(done);
                depth += first == '{' || first == '[' ? 1 : first == '}' || first == ']' ? -1 : 0;
            }
        }
        return shown.append(text, done, text.length()).toString();
    }

    /** What a client prints: the line of names stays, and the rows go. */
    private static String hideInTables(String text) {
        String[] lines = text.split("\n", -1);
        for (int at = 0; at < lines.length; at++) {
            if (RECORD.matcher(lines[at]).matches()) {
                at = hideFields(lines, at);
            } else if (COPY.matcher(lines[at]).matches()) {
                at = hideWhile(lines, at, line -> !line.startsWith("\\."));
            } else if (at > 0 && isRule(lines[at]) && isHeading(lines[at - 1], lines[at])) {
                boolean single = !hasCells(lines[at - 1]);
                at = hideWhile(
                        lines, at, line -> single ? line.startsWith(" ") : hasCells(line) || line.equals(HIDDEN));
            } else if (lines[at].strip().indexOf('\t') > 0 && !lines[at].contains(":")) {
                at = hideWhile(lines, at, line -> line.indexOf('\t') > 0);
            }
        }
        return String.join("\n", lines);
    }

    private static boolean isRule(String line) {
        return line.length() < 10_000 && RULE.matcher(line).matches();
    }

    private static boolean isHeading(String line, String rule) {
        return hasCells(line) || (line.startsWith(" ") && rule.strip().chars().allMatch(letter -> letter == '-'));
    }

    private static boolean hasCells(String line) {
        return line.indexOf('|') >= 0 || line.indexOf('│') >= 0;
    }

    private static int hideWhile(String[] lines, int heading, Predicate<String> isRow) {
        int last = heading;
        while (last + 1 < lines.length
                && isRow.test(lines[last + 1])
                && !COUNT.matcher(lines[last + 1]).matches()) {
            lines[++last] = HIDDEN;
        }
        return last;
    }

    private static int hideFields(String[] lines, int heading) {
        int last = heading;
        while (last + 1 < lines.length && !RECORD.matcher(lines[last + 1]).matches()) {
            Matcher field = FIELD.matcher(lines[last + 1]);
            if (!field.lookingAt()) {
                break;
            }
            lines[++last] = field.group() + " " + HIDDEN;
        }
        return last;
    }
}
