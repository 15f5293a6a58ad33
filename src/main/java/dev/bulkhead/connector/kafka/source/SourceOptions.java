package dev.bulkhead.connector.kafka.source;

import dev.bulkhead.connector.generate.TypeName;
import dev.bulkhead.connector.kafka.message.MessageFormat;
import dev.bulkhead.option.Condition;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Rule;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.option.ValueType;
import java.util.List;
import java.util.regex.Pattern;

/** The keys of a Kafka source. Every job loads this class, so it uses none of Kafka's. */
final class SourceOptions {

    enum TablesBy {
        ENVELOPE,
        TOPIC
    }

    static final Option<List<String>> TOPICS = Option.of(
            "topics",
            new ValueType.ListOf<>(
                    new ScalarType.Text(
                            "[A-Za-z0-9._-]{1,249}", "a topic's name: letters, digits, dots, dashes and underscores"),
                    false),
            "The topics to read.");
    private static final Option<Pattern> TOPIC_PATTERN = Option.of(
            "topic_pattern",
            ScalarType.REGEX,
            "Reads the topics whose whole name matches, also those that come later.");
    static final Option<MessageFormat> FORMAT = Option.choice(
                    "format", MessageFormat.class, "How [the messages](kafka-source.md#reading-messages) are written.")
            .orElse(MessageFormat.DEBEZIUM_JSON.name());
    static final Option<TablesBy> TABLES_BY = Option.choice(
                    "tables_by",
                    TablesBy.class,
                    "What tells [a message's table](kafka-source.md#tables). Its topic does where it names none.")
            .orElse(TablesBy.ENVELOPE.name());
    static final Option<Start> START = Option.of(
                    "start",
                    new ScalarType.Syntax<>("earliest, latest, group, or a time", Start::parse),
                    "[Where the job's first run begins](kafka-source.md#where-it-starts).")
            .orElse("earliest");
    static final Option<String> GROUP = Option.of(
            "group",
            new ScalarType.Text("\\S.{0,248}", "up to 249 characters"),
            "The consumer group that is told how far the job has come. `bulkhead-<name>` if not set.");
    static final Option<String> COLUMN = Option.text("name", "The column's name.");
    static final Option<TypeName> TYPE = Option.of("type", TypeName.SYNTAX, "Its type.");
    static final Option<List<Options>> COLUMNS = Option.of(
            "columns",
            new ValueType.ListOf<>(
                    new ValueType.Group(
                            OptionRules.of(COLUMN, TYPE).with(new Rule.Required(COLUMN), new Rule.Required(TYPE)),
                            COLUMN),
                    false),
            "The types of some columns, by name, for messages that do not tell them.");
    static final Option<List<String>> KEY = Option.of(
            "key",
            new ValueType.ListOf<>(ScalarType.Text.NOT_BLANK, false),
            "The columns of the primary key, for messages that do not tell it.");

    static final Option<String> TABLE = Option.text("table", "A table's name, or a glob.");
    static final Option<List<Options>> DECLARE = Option.of(
            "declare",
            new ValueType.ListOf<>(
                    new ValueType.Group(OptionRules.of(TABLE, COLUMNS, KEY).with(new Rule.Required(TABLE)), TABLE),
                    false),
            "The `columns` and the `key` of some tables, in place of those beside it.");

    static final OptionRules RULES = OptionRules.of(
                    TOPICS, TOPIC_PATTERN, FORMAT, TABLES_BY, START, GROUP, COLUMNS, KEY, DECLARE)
            .with(
                    new Rule.RequiredWhen(TOPICS, new Condition.Absent(TOPIC_PATTERN)),
                    new Rule.Exclusive(TOPICS, TOPIC_PATTERN));

    /** Two keys that every source has. */
    private static final Option<String> STARTUP = Option.text("startup", "");

    private static final Option<String> TABLES = Option.text("tables", "");

    private SourceOptions() {}

    static Start start(Options options) {
        boolean latest =
                options.find(STARTUP).filter("latest"::equalsIgnoreCase).isPresent();
        return latest && !options.isGiven(START) ? Start.LATEST : options.get(START);
    }

    static boolean covers(Options options, String topic) {
        return options.find(TOPIC_PATTERN)
                .map(pattern ->
                        !topic.startsWith("_bulkhead") && pattern.matcher(topic).matches())
                .orElseGet(() -> options.find(TOPICS).orElse(List.of()).contains(topic));
    }

    static boolean namesTables(Options options) {
        return options.isGiven(TABLES);
    }
}
