package dev.bulkhead.soak;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** A column's type, with random values of it as SQL. */
enum Type {
    INT("int", "int"),
    BIGINT("bigint", "bigint"),
    DECIMAL("numeric(12,2)", "decimal(12,2)"),
    DOUBLE("double precision", "double"),
    BOOLEAN("boolean", "boolean"),
    WORD("varchar(20)", "varchar(20)"),
    LINE("varchar(200)", "varchar(200)"),
    /** Too long and too random for PostgreSQL to keep in its row, so an update of another column leaves it out of the log. */
    DOCUMENT("text", "mediumtext"),
    BYTES("bytea", "blob"),
    DATE("date", "date"),
    TIMESTAMP("timestamp(6)", "datetime(6)");

    private static final int[] LETTERS =
            "abcXYZ019 ,'\"\\\t\nßİ語😀".codePoints().toArray();

    private final String postgres;
    private final String mysql;

    Type(String postgres, String mysql) {
        this.postgres = postgres;
        this.mysql = mysql;
    }

    String in(Dialect dialect) {
        return dialect.pick(postgres, mysql);
    }

    Optional<Type> wider() {
        return Optional.ofNullable(Map.of(INT, BIGINT, WORD, LINE).get(this));
    }

    String value(Random random, Dialect dialect) {
        return switch (this) {
            case INT -> String.valueOf(random.nextInt());
            case BIGINT -> String.valueOf(random.nextLong());
            case DECIMAL -> BigDecimal.valueOf(random.nextInt(), 2).toPlainString();
            case DOUBLE -> String.valueOf(random.nextDouble() * 1e6);
            case BOOLEAN -> String.valueOf(random.nextBoolean());
            case WORD -> dialect.quote(text(random, 20));
            case LINE -> dialect.quote(text(random, 100));
            case DOCUMENT -> "'" + hex(random, 2_500) + "'";
            case BYTES -> dialect.pick("'\\x", "x'") + hex(random, random.nextInt(24)) + "'";
            case DATE -> "'" + LocalDate.ofEpochDay(random.nextInt(30_000)) + "'";
            case TIMESTAMP ->
                "'" + LocalDate.ofEpochDay(random.nextInt(30_000)) + " 02:30:00." + random.nextInt(1_000_000) + "'";
        };
    }

    private static String text(Random random, int longest) {
        StringBuilder text = new StringBuilder();
        for (int left = random.nextInt(longest + 1); left > 0; left--) {
            text.appendCodePoint(LETTERS[random.nextInt(LETTERS.length)]);
        }
        return text.toString();
    }

    private static String hex(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
