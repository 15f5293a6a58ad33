package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.catalog.NativeType;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Chooses each created column's type, collation and default. */
final class ColumnDesigns {
    private static final int MAX_DIGITS = 65;
    private static final int MAX_SCALE = 30;
    private static final int MAX_FRACTION = 6;

    private final Destination destination;
    private final boolean own;
    private final boolean mariaDb;
    private final Set<String> collations;
    private final StringTypes strings;
    private final List<ColumnDesign> columns = new ArrayList<>();
    private final List<String> remarks = new ArrayList<>();

    /** {@code collations} are those that the sink has. */
    ColumnDesigns(TableSchema table, Destination destination, boolean mariaDb, Set<String> collations) {
        this.destination = destination;
        this.own = table.dialect().equals(Syntax.DIALECT);
        this.mariaDb = mariaDb;
        this.collations = collations;
        this.strings = new StringTypes(table);
        Map<String, String> seen = new HashMap<>();
        for (Column column : table.columns()) {
            ColumnDesign design = design(column);
            String twin = seen.put(design.target().name().toLowerCase(Locale.ROOT), column.name());
            if (twin != null) {
                throw Refusal.ofTable(
                        "MySQL takes the columns " + twin + " and " + column.name() + " for the same",
                        "Leave one out with columns, or rename one in a query");
            }
            columns.add(design);
        }
    }

    List<ColumnDesign> all() {
        return columns;
    }

    /** Warnings about what the columns lose. */
    List<String> remarks() {
        return remarks;
    }

    /** Whether rows come in the connector's own format, in which zero dates stay what they are. */
    boolean keepsZeroDates() {
        return own
                && columns.stream()
                        .allMatch(column -> column.target().computed()
                                || column.source().isDerived()
                                || column.target()
                                        .nativeType()
                                        .equals(column.source().nativeType()));
    }

    private ColumnDesign design(Column column) {
        String name = Syntax.NAMES.fit(destination.rename(column.name()));
        Optional<String> override = destination.types().of(column);
        boolean kept = own && !column.isDerived() && override.isEmpty() && sinkHasTypeOf(column);
        String type = kept ? column.nativeType() : override.orElseGet(() -> portable(column));
        NativeType parsed = NativeType.parse(type);
        DataType held = kept || override.isPresent() ? column.type() : held(column.type(), parsed);
        String typeSql = type + collate(column, type);
        if (kept && column.generator() instanceof Generator.Computed computed) {
            return new ColumnDesign(
                    column,
                    new TargetColumn(name, held, type, true, false, false),
                    typeSql + " " + Definition.formula(computed.sql(), computed.stored()),
                    "");
        }
        TargetColumn target = TargetColumn.of(name, held, type);
        return new ColumnDesign(column, target, typeSql, defaultClause(column, target, kept));
    }

    /** MariaDB's JSON, which has a collation, is plain text; MySQL's would normalise it. */
    private boolean sinkHasTypeOf(Column column) {
        Kind kind = column.type().kind();
        if (strings.isDemoted(column) && column.nativeType().startsWith("varchar") && column.collation() == null) {
            // A query's columns need not fit into one row.
            return false;
        }
        return mariaDb
                || !(kind == Kind.UUID || kind == Kind.OTHER || (kind == Kind.JSON && column.collation() != null));
    }

    private String portable(Column column) {
        DataType type = column.type();
        String fraction = type.scale() == 0 ? "" : "(" + Math.min(type.scale(), MAX_FRACTION) + ")";
        return switch (type.kind()) {
            case BOOLEAN -> "tinyint(1)";
            case SMALLINT -> "smallint";
            case INTEGER -> "int";
            case BIGINT -> "bigint";
            case DECIMAL -> decimal(type);
            case REAL -> "float";
            case DOUBLE -> "double";
            case DATE -> "date";
            case TIME, DURATION -> "time" + fraction;
            case TIMESTAMP, INSTANT -> "datetime" + fraction;
            case UUID -> "char(36)";
            case BIT -> StringTypes.isString(type) ? string(column) : "bit(" + type.size() + ")";
            case JSON -> mariaDb && !strings.isKey(column) ? "json" : string(column);
            case CHAR, VARCHAR, BINARY, VARBINARY, VARBIT, OTHER -> string(column);
            case UNSUPPORTED ->
                throw Refusal.ofTable(
                        "MySQL has no type for column " + column.name() + " (" + column.nativeType() + ")",
                        "Leave the column out with columns, or convert it in a query");
        };
    }

    private String string(Column column) {
        String type = strings.of(column);
        if (strings.isNarrowed(column)) {
            remarks.add("Column " + column.name() + " is created as " + type + ", the most that fits into its key.");
        }
        return type;
    }

    private static String decimal(DataType type) {
        if (type.size() == 0) {
            return "decimal(" + MAX_DIGITS + "," + MAX_SCALE + ")";
        }
        int scale = Math.max(type.scale(), 0);
        int digits = Math.max(type.size() - type.scale(), 0) + scale;
        if (digits <= MAX_DIGITS && scale <= MAX_SCALE) {
            return "decimal(" + digits + "," + scale + ")";
        }
        // Room for a sign, a leading zero and the point.
        return digits <= 700 ? "varchar(" + (digits + 3) + ")" : "text";
    }

    /** Where MySQL has no such type, the source's kind still says how the values are spelled. */
    private static DataType held(DataType source, NativeType created) {
        return switch (source.kind()) {
            case BOOLEAN, UUID -> source;
            case TIME, INSTANT -> DataType.temporal(source.kind(), created.length());
            case JSON -> created.is("json") ? source : created.dataType();
            default -> created.dataType();
        };
    }

    /** Whether it is a text that does not name one yet. */
    static boolean takesCollation(String type) {
        return NativeType.parse(type).dataType().kind().isText()
                && !type.toLowerCase(Locale.ROOT).matches("(?s).*\\b(collate|charset|character set)\\b.*");
    }

    private String collate(Column column, String type) {
        if (!takesCollation(type)) {
            return "";
        }
        String collation = column.collation();
        if (own && collation != null) {
            if (collations.contains(collation)) {
                return " COLLATE " + collation;
            }
            remarks.add("Left out: the collation " + collation + " (the sink has none of that name).");
        }
        return "";
    }

    private String defaultClause(Column column, TargetColumn target, boolean kept) {
        Generator generator = column.generator();
        if (generator instanceof Generator.Constant constant) {
            return kept ? constant.sql() : constant(column, constant.text(), target);
        }
        if (generator instanceof Generator.Now now) {
            return own ? now.sql() : now(column, target.type());
        }
        if (generator instanceof Generator.Expression expression) {
            return own ? expression.sql() : leftOut(column, "MySQL cannot compute it");
        }
        if (generator instanceof Generator.Computed) {
            remarks.add("Left out: the formula of column " + column.name() + " (its values are copied).");
        }
        return "";
    }

    private String constant(Column column, String text, TargetColumn target) {
        try {
            String literal = ValueForm.of(target, RowFormat.TEXT).literal(text);
            // MySQL takes a default for these types only as an expression.
            return "DEFAULT " + (NativeType.parse(target.nativeType()).isLob() ? "(" + literal + ")" : literal);
        } catch (IllegalArgumentException misfit) {
            return leftOut(column, "MySQL cannot hold it");
        }
    }

    private String now(Column column, DataType type) {
        return switch (type.kind()) {
            case DATE -> "DEFAULT (CURRENT_DATE)";
            case TIME -> "DEFAULT (CURRENT_TIME(" + type.scale() + "))";
            case TIMESTAMP -> "DEFAULT CURRENT_TIMESTAMP(" + type.scale() + ")";
            case INSTANT -> "DEFAULT (UTC_TIMESTAMP(" + type.scale() + "))";
            default -> leftOut(column, "MySQL cannot compute it");
        };
    }

    private String leftOut(Column column, String reason) {
        remarks.add("Left out: the default of column " + column.name() + " (" + reason + ").");
        return "";
    }
}
