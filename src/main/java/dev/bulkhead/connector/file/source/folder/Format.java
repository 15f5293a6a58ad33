package dev.bulkhead.connector.file.source.folder;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How a file holds its rows. */
public enum Format {
    CSV,
    JSONL,
    PARQUET;

    private static final Pattern EXTENSION =
            Pattern.compile("(?i)\\.(?:(csv|tsv)|(jsonl|ndjson|json))(?:\\.gz)?$|\\.parquet$");

    private static final Pattern ANY_EXTENSION = Pattern.compile("(?i)(?:\\.[^.]+?)?(?:\\.gz)?$");

    /** By the name's extension. */
    public static Optional<Format> of(String file) {
        Matcher found = EXTENSION.matcher(file);
        if (!found.find()) {
            return Optional.empty();
        }
        return Optional.of(found.group(1) != null ? CSV : found.group(2) != null ? JSONL : PARQUET);
    }

    /** The file's name without its extension. */
    public static String stem(String file) {
        String stem = ANY_EXTENSION.matcher(file).replaceFirst("");
        return stem.isEmpty() ? file : stem;
    }
}
