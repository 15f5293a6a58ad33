package dev.bulkhead.connector.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place in one server's binary log. It also names the transaction that starts there. */
public record FileOffset(String file, long offset) implements Reach, Comparable<FileOffset> {

    /** Where the first event of each file starts. */
    static final int FIRST = 4;

    private static final Pattern WRITTEN = Pattern.compile("([^\\x00:]{1,500}\\.\\d{1,10}):(\\d{1,10})");

    /** From {@code file:offset}, as users write it. */
    static Optional<FileOffset> parse(String text) {
        Matcher parts = WRITTEN.matcher(text);
        return parts.matches()
                ? Optional.of(new FileOffset(parts.group(1), Long.parseLong(parts.group(2))))
                : Optional.empty();
    }

    static FileOffset decode(String text) {
        int colon = text.lastIndexOf(':');
        return new FileOffset(
                URLDecoder.decode(text.substring(0, colon), UTF_8), Long.parseLong(text.substring(colon + 1)));
    }

    String encode() {
        return URLEncoder.encode(file, UTF_8) + ":" + offset;
    }

    /** The file's place among the server's. */
    long number() {
        return Long.parseLong(file, file.lastIndexOf('.') + 1, file.length(), 10);
    }

    String asTransaction() {
        return "@" + number() + ":" + offset;
    }

    @Override
    public String text() {
        return "at=" + encode();
    }

    @Override
    public boolean holds(String transaction) {
        if (!transaction.startsWith("@")) {
            return false;
        }
        int colon = transaction.indexOf(':');
        int byFile = Long.compare(number(), Long.parseLong(transaction, 1, colon, 10));
        return byFile != 0 ? byFile > 0 : offset > Long.parseLong(transaction, colon + 1, transaction.length(), 10);
    }

    @Override
    public boolean includes(Reach other) {
        return other instanceof FileOffset place && compareTo(place) >= 0;
    }

    @Override
    public Reach after(String transaction, FileOffset end) {
        return end;
    }

    @Override
    public int compareTo(FileOffset other) {
        int byFile = Long.compare(number(), other.number());
        return byFile != 0 ? byFile : Long.compare(offset, other.offset);
    }

    @Override
    public String toString() {
        return file + ":" + offset;
    }
}
