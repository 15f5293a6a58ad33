package dev.bulkhead.cli.demo;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;

/** The demo's source and sink, which exist until this is closed. */
public final class DemoShop implements AutoCloseable {

    static final int TABLES = 1000;
    static final String OWNER = "sa";
    static final String READER = "reader";
    public static final Set<String> BROKEN = Set.of("salaries", "bonuses", "refunds", "customers", "coupons");

    private static final String BROKEN_SOURCES = """
            CREATE TABLE "shop"."salaries" ("id" int PRIMARY KEY, "amount" numeric(9, 2));
            CREATE TABLE "shop"."bonuses" ("id" int PRIMARY KEY, "amount" numeric(9, 2));
            CREATE TABLE "shop"."refunds" ("id" int PRIMARY KEY, "amount" numeric(9, 2)) AS VALUES (1, 19.90), (2, -5);
            CREATE TABLE "shop"."customers" ("id" int PRIMARY KEY, "email" varchar(80)) AS VALUES (1, 'ada@example.com');
            CREATE TABLE "shop"."coupons" ("id" int PRIMARY KEY, "code" varchar(40)) AS VALUES (1, 'MIDSUMMER-SALE');
            GRANT SELECT ON "shop"."refunds", "shop"."customers", "shop"."coupons" TO reader""";

    private static final String UNFIT_TARGETS = """
            CREATE TABLE "refunds" ("id" int PRIMARY KEY, "amount" numeric(9, 2) CONSTRAINT "positive" CHECK ("amount" > 0));
            CREATE TABLE "customers" ("id" int PRIMARY KEY);
            CREATE TABLE "coupons" ("id" int PRIMARY KEY, "code" varchar(8))""";

    private static final String BRANCH = """
            CREATE TABLE "shop"."sales_#" ("id" int PRIMARY KEY, "item" varchar(20), "price" numeric(9, 2), "day" date);
            INSERT INTO "shop"."sales_#" SELECT * FROM sample;
            GRANT SELECT ON "shop"."sales_#" TO reader""";

    private final String prefix = "jdbc:h2:mem:demo" + System.nanoTime();
    private final Connection source = connect(sourceUrl());
    private final Connection sink = connect(sinkUrl());

    DemoShop() throws SQLException {}

    String sourceUrl() {
        return prefix + "_source";
    }

    String sinkUrl() {
        return prefix + "_sink";
    }

    /** With tables that cannot be copied. */
    void fill(int tables) throws SQLException {
        openBranches(tables - BROKEN.size());
        atSource(BROKEN_SOURCES);
        atSink(UNFIT_TARGETS);
    }

    void openBranches(int count) throws SQLException {
        atSource("CREATE SCHEMA \"shop\"; CREATE USER reader PASSWORD ''");
        atSource("CREATE TABLE sample AS SELECT x, 'item ' || x AS item, x * 1.25 AS price,"
                + " DATE '2026-01-01' + CAST(x AS int) AS sold FROM SYSTEM_RANGE(1, 20)");
        for (int branch = 1; branch <= count; branch++) {
            atSource(BRANCH.replace("#", Integer.toString(branch)));
        }
        atSource("DROP TABLE sample");
    }

    void atSource(String sql) throws SQLException {
        execute(source, sql);
    }

    void atSink(String sql) throws SQLException {
        execute(sink, sql);
    }

    private static void execute(Connection database, String sql) throws SQLException {
        try (Statement statement = database.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        try (source) {
            sink.close();
        }
    }

    private static Connection connect(String url) throws SQLException {
        return DriverManager.getConnection(url, OWNER, "");
    }
}
