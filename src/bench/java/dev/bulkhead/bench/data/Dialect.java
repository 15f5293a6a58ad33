package dev.bulkhead.bench.data;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;

/** The benchmark's table, its rows and their digest, in each system's SQL. */
public enum Dialect {
    POSTGRES("timestamp(6)", "generate_series(%d, %d) AS seq", "seq * interval '1 second'", "seq / 7::float8"),
    MARIADB("datetime(6)", "seq_%d_to_%d", "INTERVAL seq SECOND", "seq / 7e0");

    public static final int COLUMNS = 8;

    private final String timestamp;
    private final String series;
    private final String offset;
    private final String fraction;

    Dialect(String timestamp, String series, String offset, String fraction) {
        this.timestamp = timestamp;
        this.series = series;
        this.offset = offset;
        this.fraction = fraction;
    }

    public static Dialect of(String url) {
        return url.startsWith("jdbc:postgresql:") ? POSTGRES : MARIADB;
    }

    public String create(String table) {
        return create(table, "PRIMARY KEY");
    }

    public String create(String table, String idConstraint) {
        return "CREATE TABLE " + table + " (id bigint " + idConstraint + ", quantity int, price numeric(12,2),"
                + " title varchar(64), remark text, active boolean, created " + timestamp
                + ", weight double precision)";
    }

    /** Adds the rows with these ids. No two tables get the same. */
    public String fill(String table, long first, long last) {
        return "INSERT INTO " + table + " SELECT seq, seq % 997, seq * 0.35, concat('item ', seq, ' of " + table + "'),"
                + " CASE WHEN seq % 50 > 0 THEN md5(concat(seq)) END, seq % 3 = 0,"
                + " TIMESTAMP '2020-02-02 00:00:00.25' + " + offset + ", " + fraction
                + " FROM " + String.format(series, first, last);
    }

    /** The number of rows and the sum of their hashes, which are the same in both systems for the same values. */
    String digest(String table) {
        boolean postgres = this == POSTGRES;
        String row = Stream.of(
                        "id",
                        "quantity",
                        "price",
                        "title",
                        "remark",
                        postgres ? "active::int" : "active",
                        postgres ? "to_char(created, 'YYYY-MM-DD HH24:MI:SS.US')" : "created",
                        // The systems print doubles differently. Scaling by a power of two is exact.
                        "CAST(floor(weight * 4294967296) AS " + (postgres ? "bigint)" : "signed)"))
                .map(value -> "coalesce(CAST(" + value + " AS " + (postgres ? "text" : "char") + "), '<null>')")
                .collect(joining(", ", "left(md5(concat_ws('|', ", ")), 15)"));
        String hash = postgres ? "('x' || " + row + ")::bit(60)::bigint" : "CAST(conv(" + row + ", 16, 10) AS signed)";
        return "SELECT count(*), sum(" + hash + ") FROM " + table;
    }

    /** Lists the tables that have a primary key. */
    String keyedTables() {
        return this == POSTGRES
                ? "SELECT conrelid::regclass::text FROM pg_constraint WHERE contype = 'p'"
                : "SELECT table_name FROM information_schema.statistics"
                        + " WHERE table_schema = database() AND index_name = 'PRIMARY'";
    }
}
