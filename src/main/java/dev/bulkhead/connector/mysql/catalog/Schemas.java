package dev.bulkhead.connector.mysql.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.model.Check;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.TableSchema;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the catalog's account of a table into the one that every sink understands. */
public final class Schemas {
    /** How the omission of an {@code ON UPDATE} clause starts. A MySQL sink finds the clause in the default's SQL. */
    public static final String ON_UPDATE = "the ON UPDATE clause of column ";

    /** How MariaDB's catalog shows a character outside Unicode's first plane in an expression. */
    private static final String GARBLED_CHARACTER = "????";

    private static final Pattern NOW =
            Pattern.compile("(current_timestamp|now|curdate|curtime)(\\(\\d?\\))?", Pattern.CASE_INSENSITIVE);
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(e[-+]?\\d+)?");
    private static final Pattern BITS = Pattern.compile("b'([01]+)'");
    private static final Pattern HEX = Pattern.compile("(?:0x|[xX]')(\\p{XDigit}+)'?");
    private static final Pattern INTRODUCER = Pattern.compile("^_\\w+(?=')");

    private final boolean tinyintIsBoolean;

    public Schemas(boolean tinyintIsBoolean) {
        this.tinyintIsBoolean = tinyintIsBoolean;
    }

    public TableSchema of(CatalogTable table) {
        List<String> omissions = new ArrayList<>();
        if (table.storage().partitioned()) {
            omissions.add("its partitioning");
        }
        if (table.storage().type().equals("SYSTEM VERSIONED")) {
            omissions.add("its system versioning (only current rows are copied)");
        }
        List<Column> columns = new ArrayList<>();
        for (CatalogColumn stored : table.columns()) {
            Column column = column(stored);
            columns.add(table.isView() ? column : column.generatedBy(generator(table, stored, column, omissions)));
        }
        List<Check> checks = new ArrayList<>();
        for (Check check : table.checks()) {
            if (check.sql().contains(GARBLED_CHARACTER)) {
                omissions.add("check " + check.name() + " (the catalog may have garbled it)");
            } else {
                checks.add(check);
            }
        }
        return new TableSchema(
                table.path(),
                Syntax.DIALECT,
                List.copyOf(columns),
                table.primaryKey(),
                table.indexes().stream()
                        .filter(index -> !index.name().equals(CatalogTable.PRIMARY))
                        .toList(),
                List.copyOf(table.foreignKeys()),
                List.copyOf(checks),
                List.of(),
                List.copyOf(omissions),
                Optional.of(Syntax.OWN_FORMAT));
    }

    private Column column(CatalogColumn stored) {
        DataType type = tinyintIsBoolean && stored.type().startsWith("tinyint(1)")
                ? DataType.of(Kind.BOOLEAN)
                : NativeType.parse(stored.type()).dataType();
        Column.Nullability required =
                type.kind().isDated() ? Column.Nullability.NOT_NULL_UNLESS_CONVERTED : Column.Nullability.NOT_NULL;
        return new Column(
                stored.name(),
                type,
                stored.type(),
                stored.nullable() ? Column.Nullability.NULLABLE : required,
                stored.collation(),
                null);
    }

    private static @Nullable Generator generator(
            CatalogTable table, CatalogColumn stored, Column column, List<String> omissions) {
        if (stored.isInvisible()) {
            omissions.add("the invisibility of column " + stored.name());
        }
        if (stored.isAutoIncrement()) {
            return Generator.Counter.autoIncrement(table.storage().lastId());
        }
        if (stored.isPeriod()) {
            return null;
        }
        if (!stored.formula().isEmpty()) {
            if (stored.formula().contains(GARBLED_CHARACTER)) {
                omissions.add("the formula of column " + stored.name() + " (its values are copied)");
                return null;
            }
            return new Generator.Computed(stored.formula(), !stored.extra().contains("virtual"));
        }
        String update = stored.onUpdate().map(value -> " ON UPDATE " + value).orElse("");
        if (!update.isEmpty()) {
            omissions.add(ON_UPDATE + stored.name());
        }
        String sql = stored.defaultSql();
        if (sql == null) {
            return update.isEmpty() ? null : new Generator.Expression(update.strip());
        }
        String collation = Objects.requireNonNullElse(stored.collation(), "utf8mb4");
        // In a default, the catalog shows a question mark for a raw byte or a character outside the first plane.
        if (sql.contains("?") && collation.matches("utf8mb4.*|utf16.*|utf32.*|gb18030.*")) {
            omissions.add("the default of column " + stored.name() + " (the catalog may have garbled it)");
            return null;
        }
        return defaultOf(sql, column, update);
    }

    private static Generator defaultOf(String sql, Column column, String update) {
        DataType type = column.type();
        if (NOW.matcher(sql).matches() && type.kind().isDated()) {
            boolean bare = sql.toLowerCase(Locale.ROOT).startsWith("current_timestamp") && type.kind() != Kind.DATE;
            return new Generator.Now("DEFAULT " + (bare ? sql : "(" + sql + ")") + update);
        }
        Optional<String> text = constant(INTRODUCER.matcher(sql).replaceFirst(""), type);
        // MySQL takes a default for a text or blob only as an expression.
        boolean plain = text.isPresent()
                && !sql.startsWith("_")
                && !NativeType.parse(column.nativeType()).isLob();
        String clause = "DEFAULT " + (plain ? sql : "(" + sql + ")") + update;
        return text.flatMap(value -> spell(value, type))
                .<Generator>map(value -> new Generator.Constant(value, clause))
                .orElse(new Generator.Expression(clause));
    }

    /** The value of a literal, with bytes in hexadecimal; empty for any other expression. */
    private static Optional<String> constant(String sql, DataType type) {
        StringBuilder text = new StringBuilder();
        if (sql.startsWith("'") && Syntax.readLiteral(sql, 0, text) == sql.length()) {
            String value = text.toString();
            return Optional.of(type.kind().isBytes() ? HexFormat.of().formatHex(value.getBytes(UTF_8)) : value);
        }
        Matcher literal = (type.kind().isBits() ? BITS : type.kind().isBytes() ? HEX : NUMBER).matcher(sql);
        return literal.matches() ? Optional.of(literal.pattern() == NUMBER ? sql : literal.group(1)) : Optional.empty();
    }

    private static Optional<String> spell(String value, DataType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Optional.ofNullable(Map.of("0", "f", "1", "t").get(value));
            case BIT -> Optional.of("0".repeat(Math.max(0, type.size() - value.length())) + value);
            case BINARY, VARBINARY -> Optional.of("\\x" + value.toLowerCase(Locale.ROOT));
            case DATE, TIMESTAMP, INSTANT ->
                value.length() >= 10 && ValueCodecs.isCalendarDate(value.getBytes(UTF_8), 0)
                        ? Optional.of(type.kind() == Kind.INSTANT ? value + "+00" : value)
                        : Optional.empty();
            default -> Optional.of(value);
        };
    }
}
