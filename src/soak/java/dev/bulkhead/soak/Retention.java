package dev.bulkhead.soak;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The log that the source keeps for the job. In each calm the job has to let go of all that was written before. */
final class Retention {
    /** The binlog's file in the job's record of its position, also where that is quoted within a logbook's page. */
    static final Pattern POSITION = Pattern.compile("connector\\W+\\w+\\W+position\\W+[^\"]*binlog\\.(\\d+)");

    static final long LIMIT = 128_000_000;

    private final Database source;
    private final Sink sink;
    private long most;

    Retention(Database source, Sink sink) {
        this.source = source;
        this.sink = sink;
    }

    /** The present end of the log: a place in PostgreSQL's, or the number of a new binlog. */
    long mark() {
        if (source.dialect() == Dialect.POSTGRES) {
            return Long.parseLong(source.data().value("SELECT pg_current_wal_lsn() - '0/0'"));
        }
        source.insist("FLUSH BINARY LOGS");
        return binlogs()
                .mapToLong(file -> Long.parseLong(file[0].substring("binlog.".length())))
                .max()
                .orElseThrow();
    }

    /** Whether the job has passed the mark. MySQL is made to purge all that lies behind the job, which would show if it were still needed. */
    boolean isReleased(long mark) {
        if (source.dialect() == Dialect.POSTGRES) {
            return slot("confirmed_flush_lsn - '0/0'") >= mark;
        }
        Matcher position = POSITION.matcher(sink.position());
        if (!position.find() || Long.parseLong(position.group(1)) < mark) {
            return false;
        }
        source.insist("PURGE BINARY LOGS TO 'binlog." + position.group(1) + "'");
        return true;
    }

    /** The bytes that the source keeps now. */
    long measure() {
        long bytes = source.dialect() == Dialect.POSTGRES
                ? slot("pg_current_wal_lsn() - restart_lsn")
                : binlogs().mapToLong(file -> Long.parseLong(file[1])).sum();
        most = Math.max(most, bytes);
        return bytes;
    }

    long most() {
        return most;
    }

    private long slot(String figure) {
        return Long.parseLong(source.data().value("SELECT coalesce(max(" + figure + "), 0) FROM pg_replication_slots"));
    }

    private Stream<String[]> binlogs() {
        return source.data().rows("SHOW BINARY LOGS").stream().map(row -> row.split("\\|", -1));
    }
}
