package dev.bulkhead.seatunnel;

import dev.bulkhead.option.Value;
import dev.bulkhead.seatunnel.hocon.Variables;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The sink {@code Jdbc}: into tables that Bulkhead keeps, or through a statement of the user's. */
final class JdbcSink implements Plugin.Sink {

    private static final List<String> OF_TABLES = List.of(
            "database",
            "schema",
            "table",
            "tablePrefix",
            "tableSuffix",
            "primary_keys",
            "multi_table_config",
            "field_ide",
            "schema_save_mode",
            "data_save_mode",
            "custom_sql",
            "create_index",
            "enable_upsert");

    @Override
    public String name() {
        return "Jdbc";
    }

    @Override
    public void translate(Block block, Flow input, Keys job) {
        Login login = new Login(block, Dialect.OTHER);
        Setting query = block.get("query");
        Setting generates = block.get("generate_sink_sql");
        boolean named = block.get("database").isGiven() || block.get("table").isGiven();
        Setting exactlyOnce = block.get("is_exactly_once");
        if (query.isGiven()) {
            job.put("sink.type", "sql");
            login.write("sink", Optional.empty(), job);
            job.put("sink.statement", query.kept().flatMap(text -> statement(text.text(), query)));
            OF_TABLES.forEach(key -> block.get(key).idle("the query alone says what is written"));
            if (generates.flag(false)) {
                generates.idle("the query comes first");
            }
            if (exactlyOnce.flag(false)) {
                exactlyOnce.mistake("is not supported with a query, which may run twice for a row after a crash;"
                        + " remove it, or use generate_sink_sql = true");
            }
        } else {
            if (!generates.flag(named)) {
                block.self().mistake("needs either generate_sink_sql = true or a query");
            }
            exactlyOnce.idle("rows arrive exactly once anyway, without XA");
            tables(block, login, input, job);
        }
        others(block);
    }

    /** The sink {@code sql} fills in two of the placeholders. */
    private static Optional<Value.Scalar> statement(String template, Setting query) {
        String statement = template.replaceAll("\\$(\\$\\{(schema|table)_name})", "$1");
        return Variables.hasPlaceholder(statement.replaceAll("\\$\\{(schema|table)_name}", ""))
                ? query.unfit("can use no placeholder but ${schema_name} and ${table_name}")
                : Optional.of(query.template(statement));
    }

    private static void tables(Block block, Login login, Flow input, Keys job) {
        Target target = Target.of(block, login, input);
        login.write("sink", target.database(), job);
        key(block, input, job);
        Optional<String> casing = block.get("field_ide")
                .oneOf("original", "uppercase", "lowercase")
                .filter(choice -> !choice.equals("original"))
                .map(choice -> choice.replace("case", ""));
        casing.ifPresent(
                to -> job.add(Keys.TRANSFORMS, input.step("rename", block).put("case", to)));
        if (casing.equals(Optional.of("lower")) && login.dialect() == Dialect.POSTGRES) {
            job.add(Keys.TRANSFORMS, input.step("rename_table", block).put("case", "lower"));
            name(target.lowered(), block, input, job);
        } else {
            name(target, block, input, job);
        }
        Setting schemaMode = block.get("schema_save_mode");
        Setting dataMode = block.get("data_save_mode");
        String mode = dataMode.oneOf("APPEND_DATA", "DROP_DATA", "ERROR_WHEN_DATA_EXISTS", "CUSTOM_PROCESSING")
                .orElse("APPEND_DATA");
        job.put("sink.schema_save_mode", schemaMode.kept().orElse(schemaMode.literal("CREATE_SCHEMA_WHEN_NOT_EXIST")))
                .put("sink.data_save_mode", dataMode.literal(mode));
        Setting sql = block.get("custom_sql");
        if (mode.equals("CUSTOM_PROCESSING")) {
            if (!sql.isGiven()) {
                dataMode.mistake("is CUSTOM_PROCESSING, which needs custom_sql");
            }
            job.put(
                    "sink.custom_sql",
                    target.statement(sql, login.dialect(), input).map(sql::template));
        } else {
            sql.idle("data_save_mode is not CUSTOM_PROCESSING");
        }
        if (!block.get("create_index").flag(true)) {
            block.get("create_index").idle("a created table gets its key and indexes");
        }
        if (!block.get("enable_upsert").flag(true)) {
            block.get("enable_upsert").idle("a row whose key the target has already is updated");
        }
    }

    /** SeaTunnel lets tables share a target without being told to. */
    private static void name(Target target, Block block, Flow input, Keys job) {
        Setting table = block.get("table");
        boolean plain =
                input.whole() && !(input.mayHaveNamesakes() && target.table().contains(Target.SAME_NAME));
        Keys names = plain ? job : input.step("rename_table", block).put("merge", "true");
        String prefix = plain ? "sink." : "";
        names.put(prefix + "schema", target.schema().map(table::template));
        if (!plain || !target.table().equals(Target.SAME_NAME)) {
            names.put(prefix + "table", table.template(target.table()));
        }
        if (!plain) {
            job.add(Keys.TRANSFORMS, names);
        }
    }

    /** Whether a sink is this one, and takes its key from the source. */
    static boolean inheritsKeys(Block sink) {
        return sink.self().path().equalsIgnoreCase("Jdbc")
                && !sink.get("query").isGiven()
                && columns(sink.get("primary_keys")).isEmpty();
    }

    private static void key(Block block, Flow input, Keys job) {
        List<String> usual = columns(block.get("primary_keys"));
        Map<String, Setting> own = block.under("multi_table_config.primary_keys");
        if (own.isEmpty()) {
            key(usual, block, input, job);
        } else if (input.renamed() || input.tables().stream().anyMatch(Table::isPattern)) {
            own.values().forEach(key -> key.refuse("list the tables, and rename them in the sink's table"));
        } else {
            for (Table table : input.tables()) {
                List<String> columns = own.entrySet().stream()
                        .filter(rule -> rule.getValue()
                                .with(rule.getKey())
                                .regex()
                                .filter(table.table()::matches)
                                .isPresent())
                        .findFirst()
                        .map(rule -> columns(rule.getValue()))
                        .orElse(usual);
                key(columns, block, new Flow(List.of(table), false, false, input.generated()), job);
            }
        }
    }

    private static void key(List<String> columns, Block block, Flow input, Keys job) {
        input.tables().forEach(table -> table.listing().ifPresent(rows -> rows.applyBy(columns)));
        if (!columns.isEmpty()) {
            job.add(Keys.TRANSFORMS, input.step("key", block).addAll("columns", columns));
        }
    }

    /** Empty for the table's own key. */
    private static List<String> columns(Setting key) {
        List<String> columns = key.texts();
        if (columns.stream().noneMatch(column -> column.contains("${"))) {
            return columns;
        }
        if (!columns.equals(List.of("${primary_key}"))) {
            key.mistake("must be either columns or ${primary_key} alone");
        }
        return List.of();
    }

    private static void others(Block block) {
        block.under("table_options").values().forEach(option -> option.refuse("create the target yourself"));
        for (String key : List.of("access_key_id", "secret_access_key", "region")) {
            block.get(key).refuse("log in with a password");
        }
        block.tuning("batch_size", "batch_interval_ms", "max_retries", "auto_commit", "use_copy_statement");
        block.tuning("xa_data_source_class_name", "max_commit_attempts", "transaction_timeout_sec");
        block.tuning("is_primary_key_updated", "support_upsert_by_insert_only", "oracle_insert_mode");
        block.tuning("support_upsert_by_query_primary_key_exist", "catalog.factory");
    }
}
