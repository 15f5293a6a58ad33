package dev.bulkhead.connector.postgres.log.publication;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.model.Digest;
import java.util.stream.Stream;

/**
 * The marks that tables have kept although they have gained a partition. They are lines in the publication's comment, where
 * every process finds them, and where they commit with the partition's entry.
 */
record Aliases(String comment) {
    /** The mark of the table whose catalog entries have this digest. */
    String mark(long table, String digest) {
        String known = key(table) + digest + " is ";
        return comment.lines()
                .filter(line -> line.startsWith(key(table)))
                .findFirst()
                // Dropping the partition again brings the digest back that the kept mark may be.
                .map(line -> line.startsWith(known) ? line.substring(known.length()) : Digest.of(line + digest))
                .orElse(digest);
    }

    Aliases with(long table, String digest, String mark) {
        return new Aliases(Stream.concat(
                        comment.lines().filter(line -> !line.startsWith(key(table))),
                        Stream.of(key(table) + digest + " is " + mark))
                .collect(joining("\n")));
    }

    private static String key(long table) {
        return "Bulkhead: table " + table + " as ";
    }
}
