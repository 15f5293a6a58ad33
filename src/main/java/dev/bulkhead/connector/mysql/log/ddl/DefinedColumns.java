package dev.bulkhead.connector.mysql.log.ddl;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.catalog.CatalogColumn;
import dev.bulkhead.connector.mysql.catalog.NativeType;
import dev.bulkhead.connector.mysql.log.ddl.ColumnSpec.Trait;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.plugin.TableChangedException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells what the catalog would say of a column that a statement has defined. */
record DefinedColumns(ServerFacts facts, LoggedSession session, Collations collations, String tableCollation) {
    private static final Pattern TYPE = Pattern.compile("([a-z0-9 ]+?) ?(?:\\((\\d{1,5})(?:, ?(\\d{1,2}))?\\))?");
    private static final Map<String, String> ALIASES = Map.of(
            "integer", "int",
            "numeric", "decimal",
            "fixed", "decimal",
            "double precision", "double",
            "character", "char",
            "character varying", "varchar",
            "char varying", "varchar",
            "int4", "int",
            "int8", "bigint");
    /** Without a sign. */
    private static final Map<String, Integer> WIDTHS =
            Map.of("tinyint", 3, "smallint", 5, "mediumint", 8, "int", 10, "bigint", 20);

    /** It has no default yet. */
    CatalogColumn of(ColumnSpec spec) throws SQLException, TableChangedException {
        String type = type(spec);
        NativeType parts = NativeType.parse(type);
        // Under the old rules, a timestamp's nullability and default depend on its place in the table.
        boolean implied = parts.is("timestamp")
                && !session.explicitTimestamps()
                && !spec.is(Trait.NULL)
                && !(spec.is(Trait.NOT_NULL) && !spec.initial().equals(Literal.NULL));
        String collation = collation(spec, parts);
        if (implied
                || (spec.is(Trait.NULL) && spec.is(Trait.NOT_NULL))
                || !spec.labels().stream().allMatch(label -> Defaults.isKept(label, collation))) {
            throw MaskedClause.notUnderstood();
        }
        StringJoiner extra = new StringJoiner(facts.mariaDb() ? ", " : " ");
        if (spec.is(Trait.AUTO_INCREMENT)) {
            extra.add("auto_increment");
        }
        if (spec.is(Trait.ON_UPDATE)) {
            extra.add("on update " + Defaults.now(parts, facts.mariaDb()));
        }
        if (spec.is(Trait.INVISIBLE)) {
            extra.add("invisible");
        }
        return new CatalogColumn(
                spec.name(),
                type,
                !spec.is(Trait.NOT_NULL) && !spec.is(Trait.AUTO_INCREMENT),
                collation,
                null,
                extra.toString(),
                "");
    }

    private String type(ColumnSpec spec) throws TableChangedException {
        Matcher parts = TYPE.matcher(spec.type());
        if (!parts.matches()) {
            throw MaskedClause.notUnderstood();
        }
        String name = ALIASES.getOrDefault(parts.group(1), parts.group(1));
        name = !name.equals("real") ? name : session.takesRealForFloat() ? "float" : "double";
        int length = parts.group(2) == null ? -1 : Integer.parseInt(parts.group(2));
        int scale = parts.group(3) == null ? -1 : Integer.parseInt(parts.group(3));
        String sign = spec.is(Trait.ZEROFILL) ? " unsigned zerofill" : spec.is(Trait.UNSIGNED) ? " unsigned" : "";
        String spelled =
                switch (name) {
                    case "bool", "boolean" -> "tinyint(1)";
                    case "tinyint", "smallint", "mediumint", "int", "bigint" -> integer(name, length, sign) + sign;
                    case "decimal" -> "decimal(" + (length > 0 ? length : 10) + "," + Math.max(0, scale) + ")" + sign;
                    case "float", "double" ->
                        (scale >= 0 ? name + "(" + length + "," + scale + ")" : length > 24 ? "double" : name) + sign;
                    case "bit", "char", "binary" -> name + "(" + (length < 0 ? 1 : length) + ")";
                    case "varchar", "varbinary" -> name + "(" + length + ")";
                    case "time", "datetime", "timestamp" -> length > 0 ? name + "(" + length + ")" : name;
                    case "year" -> length == 2 ? "" : showsWidths() ? "year(4)" : "year";
                    case "enum", "set" -> labelled(name, spec.labels());
                    default ->
                        length < 0
                                        && name.matches("(tiny|medium|long)?(text|blob)|date|json|uuid|inet[46]"
                                                + "|geometry|(multi)?(point|linestring|polygon)")
                                ? name
                                : "";
                };
        if (spelled.isEmpty()) {
            throw MaskedClause.notUnderstood();
        }
        return spelled;
    }

    private String integer(String name, int length, String sign) {
        int usual = WIDTHS.getOrDefault(name, 0) + (sign.isEmpty() && !name.equals("bigint") ? 1 : 0);
        boolean shown =
                showsWidths() || sign.endsWith("zerofill") || (name.equals("tinyint") && length == 1 && sign.isEmpty());
        return shown ? name + "(" + (length > 0 ? length : usual) + ")" : name;
    }

    private boolean showsWidths() {
        return facts.mariaDb() || facts.variable("version").startsWith("5.");
    }

    private static String labelled(String name, List<String> labels) {
        return labels.stream()
                .map(label -> Defaults.quoted(Defaults.unpadded(label)))
                .collect(joining(",", name + "(", ")"));
    }

    private @Nullable String collation(ColumnSpec spec, NativeType type) throws SQLException, TableChangedException {
        if (type.is("json")) {
            return facts.mariaDb() ? "utf8mb4_bin" : null;
        }
        if (!type.dataType().kind().isText()) {
            return null;
        }
        String collation = collations.resolve(spec.charset(), spec.collation(), tableCollation);
        // The character set binary turns a type of text into one of bytes.
        if (!collation.contains("_")
                || (spec.is(Trait.BINARY) && spec.collation().isPresent())) {
            throw MaskedClause.notUnderstood();
        }
        return spec.is(Trait.BINARY) ? Syntax.charsetOf(collation) + "_bin" : collation;
    }
}
