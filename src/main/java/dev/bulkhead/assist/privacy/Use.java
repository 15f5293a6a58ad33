package dev.bulkhead.assist.privacy;

import dev.bulkhead.job.Percent;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A placeholder in a job's text.
 *
 * @param escaped whether it stands where a URL's reader decodes percent escapes
 */
record Use(String name, boolean escaped) {
    private static final Pattern VERBATIM = Pattern.compile("(?i)jdbc:(?:mysql|mariadb):(?![^/]*+//[^/]*@)");
    private static final Pattern LOGIN = Pattern.compile("://[^/\\s]*:\\z");
    private static final Pattern PARAMETER = Pattern.compile("(?<![\\w:+])([\\w:+]+://\\S*)[?&][\\w.-]++=\\z");
    private static final int MAX_URL = 1000;

    static List<Use> in(String yaml) {
        return Vault.REFERENCE
                .matcher(yaml)
                .results()
                .map(match -> new Use(match.group(1), isEscaped(yaml, match.start())))
                .toList();
    }

    String spell(String value) {
        return escaped ? Percent.encode(value) : value;
    }

    private static boolean isEscaped(String yaml, int at) {
        int start = at;
        while (start > 0 && at - start < MAX_URL && !Character.isWhitespace(yaml.charAt(start - 1))) {
            start--;
        }
        String before = yaml.substring(start, at).replaceFirst("\\$\\{\\w++:-\\z", "");
        Matcher parameter = PARAMETER.matcher(before);
        return LOGIN.matcher(before).find() || (parameter.find() && escapesParametersOf(parameter.group(1)));
    }

    /** The MariaDB driver takes its parameters as they stand. */
    static boolean escapesParametersOf(String url) {
        return !VERBATIM.matcher(url).lookingAt();
    }
}
