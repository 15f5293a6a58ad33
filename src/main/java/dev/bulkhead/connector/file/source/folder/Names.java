package dev.bulkhead.connector.file.source.folder;

import dev.bulkhead.connector.file.layout.FolderNames;
import dev.bulkhead.model.TablePath;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the names of files and columns mean. */
public final class Names {

    private static final Pattern UNFINISHED =
            Pattern.compile("(?i).*(~|\\.(tmp|temp|part|partial|filepart|crdownload|download|swp|lock|inprogress))");

    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,20}");

    private Names() {}

    /** Equal for two spellings of one column. */
    public static String fold(String column) {
        return Normalizer.normalize(tidy(column), Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    }

    /** Without the blanks around it, those that do not break included. */
    public static String tidy(String text) {
        int from = 0;
        int to = text.length();
        while (from < to && isBlank(text.charAt(from))) {
            from++;
        }
        while (from < to && isBlank(text.charAt(to - 1))) {
            to--;
        }
        return text.substring(from, to);
    }

    private static boolean isBlank(char letter) {
        return Character.isWhitespace(letter) || Character.isSpaceChar(letter);
    }

    /** The same names, with a number after each that repeats an earlier one. */
    public static List<String> distinct(List<String> columns) {
        Set<String> given = columns.stream().map(Names::fold).collect(Collectors.toSet());
        Set<String> taken = new HashSet<>();
        List<String> names = new ArrayList<>();
        for (String column : columns) {
            String name = column;
            for (int number = 2; taken.contains(fold(name)) || (number > 2 && given.contains(fold(name))); number++) {
                name = column + "_" + number;
            }
            taken.add(fold(name));
            names.add(name);
        }
        return names;
    }

    /** The table of a folder's name, or of a file's without its extension. */
    static TablePath table(String name) {
        int dot = name.indexOf('.');
        boolean qualified = dot > 0 && dot < name.length() - 1 && dot == name.lastIndexOf('.');
        return FolderNames.table(name)
                .orElse(
                        qualified
                                ? new TablePath(name.substring(0, dot), name.substring(dot + 1))
                                : new TablePath("", name));
    }

    /** Whether the file, or a folder above it, is not yet data. Spreadsheets keep a lock under {@code ~$}. */
    static boolean isHidden(String path) {
        return UNFINISHED.matcher(path).matches()
                || Stream.of(path.split("/", -1))
                        .anyMatch(part -> part.startsWith("_") || part.startsWith(".") || part.startsWith("~$"));
    }

    /** Sorts as people do: {@code 9.csv} comes before {@code 10.csv}. */
    static String rank(String file) {
        return NUMBER.matcher(file)
                        .replaceAll(digits -> "0".repeat(20 - digits.group().length()) + digits.group()) + "\0" + file;
    }
}
