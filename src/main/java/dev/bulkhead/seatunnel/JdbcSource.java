package dev.bulkhead.seatunnel;

import dev.bulkhead.option.Value;
import dev.bulkhead.seatunnel.hocon.Variables;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The source {@code Jdbc}: tables and queries, read once. */
final class JdbcSource implements Plugin.Source {

    private static final String NAME = "((?:[`\"]?[\\p{L}\\w$]++[`\"]?\\.){0,2}[`\"]?[\\p{L}\\w$]++[`\"]?)";
    private static final Pattern FROM = Pattern.compile("(?i)\\bfrom\\s++" + NAME + "(?=[\\s;,]|$)");

    /** A dot that separates the parts of a path, rather than standing for any letters. */
    private static final Pattern SEPARATOR = Pattern.compile("^([\\w-]++)\\.(?![+?{]|\\*.)");

    @Override
    public String name() {
        return "Jdbc";
    }

    @Override
    public List<Table> translate(Block block, Env env, Keys job) {
        env.readers(block);
        Login login = new Login(block, Dialect.OTHER);
        Selection selection = new Selection(block, login, env);
        Reader reader = new Reader(block, selection, login, env, job, condition(block.get("where_condition")));
        Setting list = block.get("table_list");
        if (list.isGiven()) {
            for (String key : List.of("table_path", "query")) {
                if (block.get(key).isGiven()) {
                    block.get(key).mistake("cannot be used together with table_list; make it an entry of that");
                }
            }
            block.tuning("use_regex", "partition_column", "partition_lower_bound", "partition_upper_bound");
            if (list.items().isEmpty()) {
                list.mistake("is empty; give it an entry");
            }
            for (Setting item : list.items()) {
                Block entry = item.block();
                reader.read(entry);
                entry.tuning("partition_num", "use_select_count", "skip_analyze");
                entry.finish();
            }
        } else {
            reader.read(block);
        }
        Setting blobs = block.get("handle_blob_as_string");
        if (blobs.flag(false) && login.dialect() == Dialect.OTHER) {
            blobs.refuse("convert the column in a query");
        }
        block.tuning("partition_num", "fetch_size", "use_select_count", "skip_analyze", "enable_concurrent_read");
        block.tuning("decimal_type_narrowing", "split.*");
        List<Table> tables = selection.write(job);
        if (login.dialect() == Dialect.POSTGRES) {
            // SeaTunnel selects without ONLY.
            job.put("source.inherited_rows", "true");
        }
        return tables;
    }

    private static Optional<String> condition(Setting setting) {
        Optional<String> text = setting.kept()
                .map(Value.Scalar::text)
                .flatMap(kept ->
                        kept.strip().startsWith("${") ? setting.text().map(Variables::escape) : Optional.of(kept));
        return text.filter(condition -> !condition.isBlank())
                .flatMap(condition -> condition.matches("(?is)\\s*where\\b.+")
                        ? Optional.of(
                                condition.strip().substring("where".length()).strip())
                        : setting.unfit("must start with where"));
    }

    /** Reads the top level, or an entry of {@code table_list}. */
    private record Reader(Block source, Selection selection, Login login, Env env, Keys job, Optional<String> common) {

        private Dialect dialect() {
            return login.dialect();
        }

        void read(Block entry) {
            Setting path = entry.get("table_path");
            Setting query = entry.get("query");
            Optional<String> where = where(entry);
            Keys settings = entry.keys();
            boolean isRegex = entry.get("use_regex").flag(false);
            if (!path.isGiven() && !query.isGiven()) {
                entry.self().mistake("reads nothing; give it a table_path or a query");
            } else if (!query.isGiven()) {
                settings.put("where", where.map(source.get("where_condition")::template));
                if (isRegex) {
                    path.text()
                            .flatMap(text -> expression(text, path))
                            .ifPresent(regex -> selection.addMatching(regex, path, settings));
                } else {
                    path.text().ifPresent(text -> selection.add(selection.parse(text), path, settings));
                }
            } else if (isRegex) {
                query.mistake("cannot be used together with use_regex; keep one");
            } else {
                query.kept().ifPresent(sql -> query(sql.text(), query, path, where, settings));
            }
        }

        private void query(String sql, Setting query, Setting path, Optional<String> where, Keys settings) {
            Optional<Table> named = path.text().map(selection::parse);
            // As a table it has its key, and is read in parallel. A condition from outside knows the query's names.
            Optional<PlainQuery> plain = PlainQuery.of(sql, dialect())
                    .filter(found -> found.isWholeTable() || env.needsKeys())
                    .filter(found -> where.isEmpty() || !found.renames());
            Optional<Table> own = plain.flatMap(found -> tableOf(found, named));
            if (own.isPresent()) {
                pick(plain.orElseThrow(), own.get(), query, where, settings);
                return;
            }
            if (env.needsKeys()) {
                query.warn(
                        "gives rows without a key, so APPEND_DATA adds them again in each run unless the target has one;"
                                + " set primary_keys at the sink");
            }
            String statement = sql.strip().replaceFirst(";\\s*$", "");
            String gap = statement.contains("--") || statement.contains("#") ? "\n" : "";
            settings.put(
                    "query",
                    query.template(
                            where.map(condition -> "SELECT * FROM (" + statement + gap + ") tmp WHERE " + condition)
                                    .orElse(statement)));
            selection.add(named.orElseGet(() -> nameOf(sql)), path.isGiven() ? path : query, settings);
        }

        /** Nothing if the job would know it by another name, or if MySQL may spell it otherwise. */
        private Optional<Table> tableOf(PlainQuery plain, Optional<Table> named) {
            Table read = selection.parse(plain.table());
            Optional<String> home = dialect().hasSchemas()
                    ? login.parameter("currentSchema").or(() -> Optional.of("public"))
                    : login.database();
            Table placed = home.map(read::within).orElse(read);
            boolean fits = named.map(table -> table.mayBe(placed))
                    .orElse(dialect() != Dialect.MYSQL
                            || plain.table().equals(plain.table().toLowerCase(Locale.ROOT)));
            return Optional.of(named.filter(Table::isQualified).orElse(read))
                    .filter(table -> fits && !env.isRead(table));
        }

        private void pick(PlainQuery plain, Table table, Setting query, Optional<String> where, Keys settings) {
            settings.put(
                    "where",
                    plain.where()
                            .map(own -> where.map(other -> "(" + own + ") AND (" + other + "\n)")
                                    .orElse(own))
                            .or(() -> where)
                            .map(query::template));
            // MySQL finds a column in any case, as the sql transform does and the key columns does not.
            boolean exact = dialect() == Dialect.POSTGRES;
            if (exact) {
                settings.addAll(
                        "columns",
                        plain.columns().stream()
                                .map(PlainQuery.Picked::column)
                                .distinct()
                                .toList());
            }
            if (plain.renames() || (!exact && !plain.columns().isEmpty())) {
                job.add(
                        Keys.TRANSFORMS,
                        source.keys()
                                .put("type", "sql")
                                .addAll("tables", List.of(table.name()))
                                .put("query", plain.projection(dialect())));
            }
            selection.add(table, query, settings);
        }

        /** A query is named after the first table that it reads, if that name is free. */
        private Table nameOf(String sql) {
            String outline = PlainQuery.outline(sql);
            Matcher from = FROM.matcher(FROM.matcher(outline).find() ? outline : sql);
            String name = from.find() ? from.group(1).replaceAll("[`\"]", "") : "default";
            if (dialect() == Dialect.POSTGRES
                    && !name.equals("default")
                    && !from.group(1).contains("\"")) {
                name = name.toLowerCase(Locale.ROOT);
            }
            Table table = selection.parse(name);
            for (int number = 2; env.isRead(table); number++) {
                table = selection.parse(name + "_" + number);
            }
            return table;
        }

        /** The bounds of a partition column are no hint: SeaTunnel reads nothing beyond them. */
        private Optional<String> where(Block entry) {
            Setting column = entry.get("partition_column");
            List<String> conditions = new ArrayList<>();
            for (String side : List.of("lower", "upper")) {
                Setting bound = entry.get("partition_" + side + "_bound");
                if (!column.isGiven()) {
                    bound.idle("there is no partition_column");
                    continue;
                }
                bound.text()
                        .map(text ->
                                text.matches("-?[0-9]++(\\.[0-9]++)?") ? text : "'" + text.replace("'", "''") + "'")
                        .ifPresent(value -> conditions.add(
                                Variables.escape(dialect().quoted(column.text().orElse(""))
                                        + (side.equals("lower") ? " >= " : " <= ")
                                        + value)));
            }
            if (conditions.isEmpty()) {
                column.idle("Bulkhead divides large tables by itself");
                return common;
            }
            column.warn("has bounds, so only the rows within them are copied");
            common.ifPresent(condition -> conditions.add(0, "(" + condition + ")"));
            return Optional.of(String.join(" AND ", conditions));
        }

        /** Only the last part of such a path is an expression. */
        private Optional<String> expression(String path, Setting place) {
            StringBuilder regex = new StringBuilder();
            String rest = path;
            for (int part = dialect().hasSchemas() ? 2 : 1; part > 0; part--) {
                Matcher separator = SEPARATOR.matcher(rest);
                if (separator.find()) {
                    regex.append(separator.group(1)).append("\\.");
                    rest = rest.substring(separator.end());
                }
            }
            rest = rest.equals("*") ? ".*" : rest.contains("|") ? "(?:" + rest + ")" : rest;
            return place.with(regex + rest).regex();
        }
    }
}
