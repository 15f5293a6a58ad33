package dev.bulkhead.job.read;

import dev.bulkhead.job.NameTemplate;
import dev.bulkhead.job.TableEntry;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Rule;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.option.ValueType;
import dev.bulkhead.plugin.DataSaveMode;
import dev.bulkhead.plugin.Evolution;
import dev.bulkhead.plugin.SchemaSaveMode;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The keys of an entry of {@code source.tables}. Those under {@code sink} and {@code schema_changes} are also keys of the job. */
final class TableOptions {

    static final ScalarType<TablePattern> PATTERN =
            new ScalarType.Syntax<>("a table's name or a glob", TablePattern::parse);

    static final Option<TablePattern> NAME = Option.of("name", PATTERN, "The table or tables that this entry is for.");
    static final Option<String> WHERE =
            Option.text("where", "Copies only the rows that meet this condition, in the source's SQL.");
    static final Option<List<String>> COLUMNS = Option.of(
            "columns", new ValueType.ListOf<>(ScalarType.Text.NOT_BLANK, false), "Copies only these columns.");
    static final Option<String> QUERY = Option.text(
            "query", "Copies this statement's result as the table `name`, which need not exist and cannot be a glob.");
    static final Option<Map<String, String>> COLUMN_TYPES = Option.of(
            "column_types",
            new ValueType.TextMap(ScalarType.Text.NOT_BLANK, false),
            "The sink's type for some columns of a created table, by their name at the source.");

    static final Option<String> SCHEMA = template(
            "sink.schema",
            "The targets' schema. By default the source's from PostgreSQL to PostgreSQL, and else the sink's default one.");
    static final Option<String> TABLE = template(
            "sink.table",
            "The targets' name, by default the source's. Tables that get one name on purpose are merged.");
    static final Option<SchemaSaveMode> SCHEMA_SAVE_MODE = Option.choice(
                    "sink.schema_save_mode",
                    SchemaSaveMode.class,
                    "What to do about a target that exists, or does not.")
            .orElse(SchemaSaveMode.CREATE_SCHEMA_WHEN_NOT_EXIST.name());
    static final Option<DataSaveMode> DATA_SAVE_MODE = Option.choice(
                    "sink.data_save_mode",
                    DataSaveMode.class,
                    "What to do about rows that a target holds. Unless it is set, a table without a key fails if its"
                            + " target holds rows.")
            .orElse(DataSaveMode.APPEND_DATA.name());

    static final Option<Boolean> EVOLVE = Option.flag(
            "sink.evolve",
            false,
            "Before a table is copied, adds the columns that its existing target lacks. They allow NULL.");
    static final Option<Evolution.Behavior> BEHAVIOR = Option.choice(
                    "schema_changes.behavior",
                    Evolution.Behavior.class,
                    "Streaming: `EVOLVE` makes the source's schema changes at the target. `LENIENT` never drops or narrows."
                            + " `QUARANTINE` holds the table until you have made the change.")
            .orElse(Evolution.Behavior.EVOLVE.name());

    static final OptionRules TARGET = OptionRules.of(SCHEMA, TABLE, SCHEMA_SAVE_MODE, DATA_SAVE_MODE, EVOLVE);
    static final OptionRules RULES = OptionRules.of(NAME, WHERE, COLUMNS, QUERY, COLUMN_TYPES)
            .and(IncrementalOptions.RULES)
            .and(TARGET)
            .and(OptionRules.of(BEHAVIOR))
            .with(new Rule.Required(NAME), new Rule.Exclusive(QUERY, WHERE), new Rule.Exclusive(QUERY, COLUMNS));

    private TableOptions() {}

    /** Finds the mistakes that lie inside values, which no rule between options can express. */
    static void check(Options job, Options entry, Consumer<Mistake> mistakes) {
        IncrementalOptions.check(job, entry, mistakes);
        if (entry.find(QUERY).isPresent()
                && entry.find(NAME).filter(TablePattern::isGlob).isPresent()) {
            mistakes.accept(new Mistake(entry.origin(NAME), "a query yields one table, so its name cannot be a glob"));
        }
        Set<String> seen = new HashSet<>();
        for (String column : entry.find(COLUMNS).orElse(List.of())) {
            if (!seen.add(column)) {
                mistakes.accept(new Mistake(entry.origin(COLUMNS), "columns names " + column + " twice; keep one"));
            }
        }
    }

    static TableEntry entry(Options entry) {
        return new TableEntry(
                entry.get(NAME),
                entry.find(WHERE),
                entry.find(COLUMNS).orElse(List.of()),
                entry.find(QUERY),
                entry.find(SCHEMA).map(NameTemplate::new),
                entry.find(TABLE).map(NameTemplate::new),
                entry.find(SCHEMA_SAVE_MODE),
                entry.find(DATA_SAVE_MODE),
                entry.find(EVOLVE),
                entry.find(BEHAVIOR),
                entry.find(COLUMN_TYPES).orElse(Map.of()),
                IncrementalOptions.read(entry));
    }

    private static Option<String> template(String key, String description) {
        return Option.text(key, description).withPlaceholders("database_name", "schema_name", "table_name");
    }
}
