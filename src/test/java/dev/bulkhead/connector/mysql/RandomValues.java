package dev.bulkhead.connector.mysql;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.server.Syntax;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Column types, each with a way to write values of it that are random or at its edges. */
public final class RandomValues {

    private final Random random;

    public RandomValues(long seed) {
        random = new Random(seed);
    }

    public Map<String, Supplier<String>> numbers() {
        Map<String, Supplier<String>> types = new LinkedHashMap<>();
        for (String type : List.of("tinyint", "smallint", "mediumint", "int", "bigint")) {
            types.put(type, () -> Long.toString(random.nextLong() >> random.nextInt(64)));
            types.put(type + " unsigned", () -> Long.toUnsignedString(random.nextLong() >>> random.nextInt(64)));
        }
        types.put("int(7) zerofill", () -> digits(5));
        for (String size : List.of("1,0", "9,0", "9,9", "10,1", "18,9", "20,4", "30,30", "65,30", "65,0")) {
            types.put("decimal(" + size + ")", () -> oneOf("", "-") + digits(36) + "." + digits(31));
        }
        types.put("decimal(8,2) zerofill", () -> digits(4) + "." + digits(2));
        for (String type :
                List.of("float", "double", "float(9,3)", "double(20,4)", "double(40,25)", "double zerofill")) {
            types.put(type, this::approximate);
        }
        for (int bits : List.of(1, 7, 8, 17, 64)) {
            types.put("bit(" + bits + ")", () -> Long.toUnsignedString(random.nextLong() >>> (64 - bits)));
        }
        return types;
    }

    public Map<String, Supplier<String>> times() {
        Map<String, Supplier<String>> types = new LinkedHashMap<>();
        types.put("year", () -> oneOf("0", "1901", "2155", "2024"));
        types.put("date", () -> "'" + oneOf("0000-00-00", day(1, 9999), day(1500, 1600)) + "'");
        for (int places = 0; places <= 6; places++) {
            types.put(
                    "time(" + places + ")",
                    () -> "'" + oneOf("", "-") + oneOf("838:59:59", "0:00:00." + digits(6), clock(838)) + "'");
            types.put(
                    "datetime(" + places + ")",
                    () -> "'" + oneOf("0000-00-00", "2024-03-10 02:30:00", day(1, 9998) + " " + clock(24)) + "'");
            types.put(
                    "timestamp(" + places + ") NULL",
                    () -> "'" + oneOf("0000-00-00", "2038-01-19 03:14:07", day(1971, 2037) + " " + clock(24)) + "'");
        }
        return types;
    }

    public Map<String, Supplier<String>> strings() {
        Map<String, Supplier<String>> types = new LinkedHashMap<>();
        for (String type :
                List.of("char(9)", "char(100)", "varchar(20)", "varchar(300)", "tinytext", "mediumtext", "longtext")) {
            types.put(type, this::text);
        }
        for (String type : List.of(
                "binary(1)", "binary(9)", "binary(255)", "varbinary(9)", "varbinary(300)", "blob", "longblob")) {
            types.put(type, () -> "x'" + bytes(random.nextInt(8)) + oneOf("", "00", "20", "0000") + "'");
        }
        types.put("varchar(9) CHARSET latin1", () -> "_latin1 x'" + bytes(random.nextInt(9)) + "'");
        types.put("enum('a', 'b,c', 'it''s', 'é', 'a\\\\b')", () -> Integer.toString(random.nextInt(6)));
        types.put(labels("enum", 300), () -> Integer.toString(random.nextInt(301)));
        types.put("set('', 'x', 'y')", () -> Integer.toString(random.nextInt(8)));
        types.put(labels("set", 20), () -> Integer.toString(random.nextInt(1 << 20)));
        types.put(labels("set", 64), () -> Long.toUnsignedString(random.nextLong()));
        types.put(
                "geometry",
                () -> "ST_GeomFromText('LINESTRING(0 0, " + digits(3) + " 1.5)', " + oneOf("0", "3857") + ")");
        return types;
    }

    public Map<String, Supplier<String>> characterSets(List<String> names) {
        Map<String, Supplier<String>> types = new LinkedHashMap<>();
        for (String name : names) {
            types.put("char(12) CHARSET " + name, () -> "CONVERT(" + text() + " USING " + name + ")");
            types.put("text CHARSET " + name, () -> "CONVERT(" + text() + " USING " + name + ")");
        }
        return types;
    }

    public Map<String, Supplier<String>> ofMariaDb() {
        Map<String, Supplier<String>> types = new LinkedHashMap<>();
        types.put(
                "uuid",
                () -> "'" + bytes(6) + oneOf("1", "4", "7") + "abc9" + oneOf(bytes(7) + "1", "0".repeat(15)) + "'");
        types.put("inet6", () -> oneOf("'::'", "'::ffff:1.2.3.4'", "'1::'", "x'" + bytes(16) + "'"));
        types.put("inet4", () -> oneOf("'0.0.0.0'", "'10.0.0.0'", "x'" + bytes(4) + "'"));
        types.put("json", () -> "JSON_ARRAY(" + text() + ", 1.50)");
        for (String type : List.of("varchar(63)", "varchar(2000)", "varbinary(255)", "text", "blob")) {
            types.put(type + " COMPRESSED", () -> "REPEAT(" + text() + ", " + oneOf("1", "100") + ")");
        }
        types.put("text COMPRESSED CHARSET koi8r", () -> "REPEAT('я', " + digits(3) + ")");
        return types;
    }

    public Map<String, Supplier<String>> ofMySql() {
        return Map.of(
                "json",
                () -> "JSON_EXTRACT(JSON_ARRAY(" + json(3) + "), '$[0]')",
                "json NULL",
                () -> "JSON_OBJECT('a', " + json(2) + ", 'long', JSON_ARRAY(70000, REPEAT('x', " + oneOf("1", "70000")
                        + ")))");
    }

    private String json(int depth) {
        return switch (random.nextInt(depth == 0 ? 7 : 12)) {
            case 0 -> oneOf("NULL", "TRUE", "FALSE", "JSON_ARRAY()", "JSON_OBJECT()");
            case 1 -> "CAST(" + (random.nextLong() >> random.nextInt(64)) + " AS " + oneOf("SIGNED", "UNSIGNED") + ")";
            case 2 -> approximate();
            case 3 -> oneOf("", "-") + digits(20) + "." + digits(12);
            case 4 -> oneOf("DATE", "TIMESTAMP", "TIME") + "('" + day(1000, 9000) + " " + clock(24) + "')";
            case 5 -> oneOf("x'" + bytes(random.nextInt(130)) + "'", "TIME('-" + clock(838) + "')", "b'101'");
            case 6 -> text();
            case 7, 8 -> "JSON_ARRAY(" + json(depth - 1) + ", " + json(depth - 1) + ", " + json(depth - 1) + ")";
            default -> "JSON_OBJECT(" + text() + ", " + json(depth - 1) + ", " + text() + ", " + json(depth - 1) + ")";
        };
    }

    private String approximate() {
        double any = Double.longBitsToDouble(random.nextLong());
        return oneOf(
                Double.isFinite(any) ? Double.toString(any).replaceFirst("^([^E]*)$", "$1e0") : "0e0",
                oneOf("", "-") + digits(18) + "e" + (random.nextInt(50) - 35),
                oneOf("", "-") + digits(2) + "e" + (random.nextInt(44) - 22),
                oneOf(
                        "5e-324",
                        "2e23",
                        "1.7976931348623157e308",
                        "-0e0",
                        "1e15",
                        "1e-15",
                        "0.1e0",
                        "9007199254740993e0"));
    }

    private String text() {
        StringBuilder text = new StringBuilder();
        for (int left = random.nextInt(9); left > 0; left--) {
            text.append(oneOf(
                    "a",
                    " ",
                    "\\",
                    "\t",
                    "\n",
                    "\0",
                    "\1\b\f\u007f",
                    "'\"/",
                    "?",
                    "é",
                    "€",
                    "я",
                    "漢",
                    "ｱ",
                    "한",
                    "~",
                    "😀"));
        }
        return Syntax.hexLiteral(text.toString());
    }

    private static String labels(String type, int count) {
        return IntStream.range(0, count).mapToObj(label -> "'l" + label + "'").collect(joining(",", type + "(", ")"));
    }

    private String day(int firstYear, int lastYear) {
        return "%04d-%02d-%02d"
                .formatted(random.nextInt(firstYear, lastYear + 1), random.nextInt(1, 13), random.nextInt(1, 29));
    }

    private String clock(int hours) {
        return "%02d:%02d:%02d.%s".formatted(random.nextInt(hours), random.nextInt(60), random.nextInt(60), digits(6));
    }

    private String digits(int most) {
        return random.ints(random.nextInt(1, most + 1), 0, 10)
                .mapToObj(Integer::toString)
                .collect(joining());
    }

    private String bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    public String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
