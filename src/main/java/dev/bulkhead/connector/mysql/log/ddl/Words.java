package dev.bulkhead.connector.mysql.log.ddl;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.model.TablePath;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A statement, cut into names, strings and signs. Comments are dropped, but not those that the server runs. */
public record Words(List<Word> words) {

    public enum Sort {
        BARE,
        QUOTED,
        STRING,
        SIGN
    }

    /** How a session's {@code sql_mode} has quotes read. */
    public record Quoting(boolean ansiQuotes, boolean backslashes) {}

    public record Word(Sort sort, String text) {

        public boolean isName() {
            return sort == Sort.BARE || sort == Sort.QUOTED;
        }

        /** A keyword in upper case, or a sign; empty for anything else. */
        public String key() {
            return sort == Sort.BARE || sort == Sort.SIGN ? text.toUpperCase(Locale.ROOT) : "";
        }
    }

    private static final Word END = new Word(Sort.SIGN, "");
    private static final Pattern CONDITION = Pattern.compile("IF (NOT )?EXISTS ");
    private static final Pattern RUNNING_COMMENT = Pattern.compile("/\\*M?!\\d{0,6}");

    public static Words of(String sql, Quoting quoting) {
        List<Word> words = new ArrayList<>();
        Matcher running = RUNNING_COMMENT.matcher(sql);
        for (int at = 0; at < sql.length(); ) {
            char letter = sql.charAt(at);
            if (letter == '/' && running.region(at, sql.length()).lookingAt()) {
                at = running.end();
            } else if (sql.startsWith("/*", at)) {
                at = past(sql, "*/", at + 2);
            } else if (sql.startsWith("*/", at) && !sql.startsWith("*/*", at)) {
                at += 2;
            } else if (letter == '#'
                    || (sql.startsWith("--", at) && at + 2 < sql.length() && sql.charAt(at + 2) <= ' ')) {
                at = past(sql, "\n", at);
            } else if (letter == '`' || letter == '"' || letter == '\'') {
                at = quoted(sql, at, quoting, words);
            } else if (isOfName(letter)) {
                int start = at;
                while (at < sql.length() && isOfName(sql.charAt(at))) {
                    at++;
                }
                words.add(new Word(Sort.BARE, sql.substring(start, at)));
            } else {
                if (letter > ' ') {
                    words.add(new Word(Sort.SIGN, String.valueOf(letter)));
                }
                at++;
            }
        }
        return new Words(words);
    }

    private static int past(String sql, String end, int from) {
        int found = sql.indexOf(end, from);
        return found < 0 ? sql.length() : found + end.length();
    }

    private static boolean isOfName(char letter) {
        return letter >= 0x80 || letter == '_' || letter == '$' || Character.isLetterOrDigit(letter);
    }

    private static int quoted(String sql, int start, Quoting quoting, List<Word> words) {
        char mark = sql.charAt(start);
        boolean name = mark == '`' || (mark == '"' && quoting.ansiQuotes());
        StringBuilder text = new StringBuilder();
        int at = start + 1;
        while (at < sql.length()) {
            char letter = sql.charAt(at++);
            if (letter == '\\' && !name && quoting.backslashes() && at < sql.length()) {
                char escaped = sql.charAt(at++);
                // These two keep their backslash, for the sake of LIKE.
                text.append(escaped == '%' || escaped == '_' ? "\\" : "").append(Syntax.unescape(escaped));
            } else if (letter != mark) {
                text.append(letter);
            } else if (at < sql.length() && sql.charAt(at) == mark) {
                text.append(sql.charAt(at++));
            } else {
                break;
            }
        }
        words.add(new Word(name ? Sort.QUOTED : Sort.STRING, text.toString()));
        return at;
    }

    public int size() {
        return words.size();
    }

    /** An empty sign if there is none. */
    public Word at(int place) {
        return place >= 0 && place < words.size() ? words.get(place) : END;
    }

    Words from(int place) {
        return new Words(words.subList(Math.min(place, size()), size()));
    }

    Words before(int place) {
        return new Words(words.subList(0, Math.min(place, size())));
    }

    /** The place of the first of these keywords, or else its size. */
    int find(Set<String> keywords) {
        int place = 0;
        while (place < size() && !keywords.contains(at(place).key())) {
            place++;
        }
        return place;
    }

    boolean hasName(String name) {
        return words.stream().anyMatch(word -> word.isName() && word.text().equalsIgnoreCase(name));
    }

    /** Whether its first few keywords, each followed by a space, start as the pattern says. A name is a {@code ?}. */
    boolean starts(Pattern pattern) {
        return pattern.matcher(words.stream()
                        .limit(8)
                        .map(word -> (word.key().isEmpty() ? "?" : word.key()) + " ")
                        .collect(joining()))
                .lookingAt();
    }

    /** Without an IF EXISTS or IF NOT EXISTS at its start. */
    Words pastCondition() {
        return starts(CONDITION) ? from(find(Set.of("EXISTS")) + 1) : this;
    }

    /** The place of the bracket that closes this one, or else its size. */
    int closing(int open) {
        int place = open;
        for (int depth = 1; depth > 0 && place < size(); ) {
            String key = at(++place).key();
            depth += key.equals("(") ? 1 : key.equals(")") ? -1 : 0;
        }
        return place;
    }

    /** What lies in the brackets that open here. */
    Words inside(int open) {
        return before(closing(open)).from(open + 1);
    }

    /** What lies between the commas outside brackets. */
    List<Words> clauses() {
        List<Words> clauses = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int place = 0; place <= size(); place++) {
            String key = at(place).key();
            depth += key.equals("(") ? 1 : key.equals(")") ? -1 : 0;
            if (place == size() || (depth == 0 && key.equals(","))) {
                clauses.add(before(place).from(start));
                start = place + 1;
            }
        }
        return clauses;
    }

    /** How many words the table's name at its start takes. */
    int lengthOfPath() {
        return at(1).key().equals(".") ? 3 : 1;
    }

    /** The table that it starts with. */
    TablePath path(String database) {
        return lengthOfPath() == 3 ? new TablePath(at(0).text(), at(2).text()) : new TablePath(database, at(0).text());
    }

    /** Each table that one of its names could stand for. */
    Set<TablePath> paths(String database) {
        Set<TablePath> paths = new HashSet<>();
        for (int place = 0; place < size(); place++) {
            if (at(place).isName()) {
                boolean qualified =
                        at(place - 1).key().equals(".") && at(place - 2).isName();
                paths.add(new TablePath(
                        qualified ? at(place - 2).text() : database, at(place).text()));
            }
        }
        return paths;
    }
}
