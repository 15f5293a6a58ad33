package dev.bulkhead.seatunnel;

import dev.bulkhead.seatunnel.hocon.Variables;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the sink {@code Jdbc} puts a table. The names are templates of a Bulkhead job.
 *
 * @param database the one to connect to
 */
record Target(Optional<String> database, Optional<String> schema, String table) {

    static final String SAME_NAME = "${table_name}";

    static Target of(Block block, Login login, Flow input) {
        Setting table = block.get("table");
        Setting database = block.get("database");
        Setting schema = block.get("schema");
        List<String> parts = List.of(template(table, input).orElse(SAME_NAME).split("\\.", -1));
        int last = parts.size() - 1;
        String name = template(block.get("tablePrefix"), input).orElse("")
                + parts.get(last)
                + template(block.get("tableSuffix"), input).orElse("");
        Optional<String> inTable = last > 0 ? Optional.of(parts.get(last - 1)) : Optional.empty();
        Optional<String> owner = template(database, input);
        if (login.dialect() == Dialect.MYSQL) {
            schema.idle("MySQL has databases only");
            if (owner.isPresent() && inTable.isPresent() && !owner.equals(inTable)) {
                table.mistake("names another database than " + database.path() + "; leave only the table's name");
            }
            return new Target(Optional.empty(), owner.or(() -> inTable), name);
        }
        Optional<String> named = template(schema, input).or(() -> inTable);
        if (login.dialect() == Dialect.OTHER) {
            database.idle("the URL says which database it is");
            return new Target(Optional.empty(), named, name);
        }
        String usual = login.parameter("currentSchema").orElse("public").split(",", -1)[0];
        return new Target(
                owner.flatMap(text -> oneDatabase(text, database, input)), named.or(() -> Optional.of(usual)), name);
    }

    /** The same in the lower case that {@code field_ide} gives it. */
    Target lowered() {
        return new Target(database, schema, table.toLowerCase(Locale.ROOT));
    }

    /** A statement in which the target, if it is named by placeholders, is Bulkhead's <code>${table}</code>. */
    Optional<String> statement(Setting sql, Dialect dialect, Flow input) {
        return sql.kept().flatMap(kept -> {
            if (!Variables.hasPlaceholder(kept.text())) {
                return Optional.of(kept.text());
            }
            // A name in another schema is another table, so only the target's own may stand in front.
            String owner = schema.map(name ->
                            database.map(own -> "(?:" + quotable(own) + "\\.)?").orElse("") + quotable(name) + "\\.")
                    .orElse("");
            boolean usual = dialect == Dialect.MYSQL || schema.orElse("public").equals("public");
            String target = "(?<![\\w$}.`\"'])(?:" + owner + (usual ? ")?" : ")") + quotable(table) + "(?![\\w$.`\"'])";
            return template(sql, input)
                    .map(text -> text.replaceAll(target, Matcher.quoteReplacement("${table}")))
                    .flatMap(text -> text.matches("(?s).*\\$\\{\\w+_name}.*")
                            ? sql.unfit("may use placeholders only to name the target, spelled as in table")
                            : Optional.of(text));
        });
    }

    private static String quotable(String name) {
        return "[`\"]?+" + Pattern.quote(name) + "[`\"]?+";
    }

    private static Optional<String> oneDatabase(String template, Setting database, Flow input) {
        List<String> sources =
                input.tables().stream().map(Table::database).distinct().toList();
        String name = sources.size() == 1 && !sources.get(0).isEmpty() && !input.renamed()
                ? template.replace("${" + input.databasePart() + "_name}", sources.get(0))
                : template;
        return name.contains("${")
                ? database.unfit("may stand for several databases, but a job writes to one at PostgreSQL; name it")
                : Optional.of(name);
    }

    /** The text with Bulkhead's placeholders in the place of SeaTunnel's. */
    static Optional<String> template(Setting setting, Flow input) {
        boolean schemas =
                input.tables().stream().anyMatch(table -> !table.schema().isEmpty())
                        || input.tables().stream().noneMatch(Table::isQualified);
        String database = "${" + input.databasePart() + "_name}";
        String full = schemas ? database + ".${schema_name}" : database;
        return setting.text()
                .filter(text -> !text.isBlank())
                .map(text -> Variables.REFERENCE.matcher(text).replaceAll(placeholder -> {
                    String name = placeholder.group(2);
                    if (name.equals("database_name") && input.hidesDatabases()) {
                        setting.mistake("uses ${database_name}; give the generated tables names of two parts");
                    }
                    return Matcher.quoteReplacement(
                            switch (name) {
                                case "database_name" -> database;
                                case "table_name" -> SAME_NAME;
                                case "schema_name" ->
                                    schemas || placeholder.group(3) == null ? "${schema_name}" : placeholder.group(3);
                                case "schema_full_name" -> full;
                                case "table_full_name" -> full + "." + SAME_NAME;
                                default -> {
                                    setting.mistake("cannot use ${" + name
                                            + "}; use ${database_name}, ${schema_name} or ${table_name}");
                                    yield name;
                                }
                            });
                }));
    }
}
