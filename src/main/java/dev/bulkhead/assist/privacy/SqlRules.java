package dev.bulkhead.assist.privacy;

import java.util.regex.Pattern;

/** Tells SQL that can only compare, or name a type, from SQL that a server could do anything with. */
final class SqlRules {
    private static final Pattern COMPARISON =
            Pattern.compile("(?i)(?:\\s++|'[^'\\\\$]*+'|(?:and|or|not|in)\\s*+\\(|^\\("
                    + "|(?:now|current_date|curdate)\\(\\)|(?!(?:select|union|into|next|table|from|for|with)\\b)\\w++(?!\\s*+\\()"
                    + "|[<>=!,.+)]|-(?!-))++");
    private static final Pattern TYPE = Pattern.compile(
            "(?i)\\w++(?: (?:precision|varying|unsigned))?+ ?+(?:\\([0-9, ]++\\))?+(?: with(?:out)? time zone| unsigned)?+(?:\\[])?+");

    private SqlRules() {}

    static boolean onlyCompares(String condition) {
        return COMPARISON.matcher(condition).matches();
    }

    static boolean onlyNamesAType(String type) {
        return TYPE.matcher(type).matches();
    }
}
