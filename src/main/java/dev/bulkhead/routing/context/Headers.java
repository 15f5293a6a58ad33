package dev.bulkhead.routing.context;

/**
 * The headers of the exchanges that users' routes get. The names do not start
 * with {@code Camel}, since components keep such headers from leaving the process.
 */
public final class Headers {

    public static final String JOB = "BulkheadJob";

    /** A {@code table_path}. */
    public static final String TABLE = "BulkheadTable";

    /** With rows: the table's name after the transforms. */
    public static final String TARGET = "BulkheadTarget";

    /** With rows: {@code insert}, {@code update}, {@code delete}, {@code truncate} or {@code batch}. */
    public static final String KIND = "BulkheadKind";

    /** With one row: whether it is a part of a copy. */
    public static final String COPIED = "BulkheadCopied";

    /** With one row: its key as a JSON object, if its table has one. */
    public static final String KEY = "BulkheadKey";

    /** With an update that changes the key: the old one, likewise. */
    public static final String OLD_KEY = "BulkheadOldKey";

    /** In a table's route: {@code copy} or {@code changes}. */
    public static final String UNIT = "BulkheadUnit";

    /** An event's type, in lower case. */
    public static final String EVENT = "BulkheadEvent";

    private Headers() {}
}
