package dev.bulkhead.connector.file.source.folder;

import dev.bulkhead.connector.generate.TypeName;
import dev.bulkhead.option.Condition;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Rule;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.option.ValueType;
import dev.bulkhead.storage.StoreOptions;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The keys of a file source. */
public final class FileSourceOptions {

    public enum Action {
        NONE,
        DELETE,
        BACKUP
    }

    public enum DateOrder {
        DMY,
        MDY
    }

    private static final ScalarType<Charset> CHARSET = new ScalarType.Syntax<>("the name of an encoding", name -> {
        try {
            return Charset.forName(name.strip());
        } catch (IllegalArgumentException unknown) {
            throw new IllegalArgumentException("must be an encoding such as UTF-8, UTF-16LE or windows-1252", unknown);
        }
    });

    private static final ScalarType<DateTimeFormatter> PATTERN =
            new ScalarType.Syntax<>("a pattern of Java's DateTimeFormatter", pattern -> {
                try {
                    return new DateTimeFormatterBuilder()
                            .parseCaseInsensitive()
                            .appendPattern(pattern)
                            .parseDefaulting(ChronoField.ERA, 1)
                            .toFormatter(Locale.ENGLISH)
                            .withResolverStyle(ResolverStyle.STRICT);
                } catch (IllegalArgumentException wrong) {
                    throw new IllegalArgumentException("must be a pattern such as dd/MM/yyyy HH:mm", wrong);
                }
            });

    public static final Option<String> PATH =
            Option.text("path", "A folder or a single file: a local path, or `s3://bucket/prefix`.");
    public static final Option<Action> ACTION = Option.choice(
                    "post_sync_action", Action.class, "What happens to a file once its rows are committed at the sink.")
            .orElse(Action.NONE.name());
    public static final Option<String> BACKUP_PATH = Option.text("backup_path", "The folder that files are moved to.");
    public static final Option<Duration> RETENTION = Option.of(
            "retention_max_age",
            new ScalarType.Span("1s", "36500d"),
            "How long a backup that the job has made is kept. For ever if not set.");
    public static final Option<Duration> SETTLE_TIME = Option.of(
                    "settle_time",
                    new ScalarType.Span("0ms", "1d"),
                    "How long a local file has to stay unchanged before it is read.")
            .orElse("1s");

    static final Option<Format> FORMAT =
            Option.choice("format", Format.class, "The format of files whose extension does not tell it.");
    static final Option<Pattern> FILE_PATTERN =
            Option.of("file_pattern", ScalarType.REGEX, "Only files whose whole name matches are read.");
    public static final Option<Charset> ENCODING =
            Option.of("encoding", CHARSET, "If not set, UTF-8, UTF-16 or Windows-1252, as each file shows.");
    static final Option<String> SEPARATOR = Option.of(
            "separator",
            new ScalarType.Text("[^\\r\\n]{1,16}", "up to 16 characters on one line, or tab"),
            "What stands between a CSV file's values. If not set, a comma, semicolon, tab or bar, as each file shows.");
    static final Option<String> QUOTE = Option.of(
                    "quote", new ScalarType.Text("[!-~]", "one ASCII character"), "What encloses a CSV file's values.")
            .orElse("\"");
    public static final Option<Boolean> HEADER = Option.of(
            "header", new ScalarType.Flag(), "Whether a CSV file names its columns. If not set, it has to look so.");
    public static final Option<Integer> SKIP_LINES = Option.of(
            "skip_lines",
            new ScalarType.Whole(0, 1_000_000),
            "How many lines come before a CSV file's header. If not set, a title is recognised.");
    public static final Option<List<String>> NULL_TEXT = Option.of(
            "null_text",
            new ValueType.ListOf<>(ScalarType.Text.ANY, false),
            "What stands for NULL in a CSV file, besides nothing.");
    public static final Option<String> DECIMAL_SEPARATOR = Option.of(
            "decimal_separator",
            new ScalarType.Text("[.,]", "a point or a comma, in quotes"),
            "Settles whether 1.234 is about one, or about a thousand.");
    public static final Option<DateOrder> DATE_ORDER =
            Option.choice("date_order", DateOrder.class, "Settles whether 01/02/2024 is in February or in January.");
    public static final Option<DateTimeFormatter> DATE_FORMAT =
            Option.of("date_format", PATTERN, "A further spelling of dates, such as `dd/MM/yy`.");
    public static final Option<DateTimeFormatter> TIME_FORMAT =
            Option.of("time_format", PATTERN, "A further spelling of times, such as `HH.mm`.");
    public static final Option<DateTimeFormatter> TIMESTAMP_FORMAT =
            Option.of("timestamp_format", PATTERN, "A further spelling of timestamps, such as `yyyyMMddHHmmss`.");

    static final Option<String> COLUMN = Option.text("name", "The column's name.");
    static final Option<TypeName> TYPE = Option.of("type", TypeName.SYNTAX, "Its type. Inferred if not set.");
    static final Option<List<Options>> COLUMNS = entries(
            "columns",
            OptionRules.of(COLUMN, TYPE).with(new Rule.Required(COLUMN)),
            COLUMN,
            "The types of some columns, by name. For CSV without a header, all columns in order.");
    static final Option<List<String>> KEY = Option.of(
            "key", new ValueType.ListOf<>(ScalarType.Text.NOT_BLANK, true), "The columns of the primary key.");

    /** Those that decide which rows a file holds. */
    static final OptionRules READING = OptionRules.of(
            FORMAT,
            FILE_PATTERN,
            ENCODING,
            SEPARATOR,
            QUOTE,
            HEADER,
            SKIP_LINES,
            NULL_TEXT,
            DECIMAL_SEPARATOR,
            DATE_ORDER,
            DATE_FORMAT,
            TIME_FORMAT,
            TIMESTAMP_FORMAT,
            COLUMNS,
            KEY);

    public static final Option<String> TABLE = Option.text("table", "A table's name, or a glob.");
    public static final Option<String> OWN_PATH =
            Option.text("path", "The table's own file or folder, if it does not lie in `source.path`.");
    public static final Option<List<Options>> FILES = entries(
            "files",
            OptionRules.of(TABLE, OWN_PATH).and(READING).with(new Rule.Required(TABLE)),
            TABLE,
            "Settings for some tables' [files](file-source.md), in place of those beside it.");

    public static final OptionRules RULES = OptionRules.of(PATH, ACTION, BACKUP_PATH, RETENTION, SETTLE_TIME, FILES)
            .and(READING)
            .and(StoreOptions.RULES)
            .with(
                    new Rule.RequiredWhen(PATH, new Condition.Absent(FILES)),
                    new Rule.RequiredWhen(BACKUP_PATH, new Condition.Is<>(ACTION, Action.BACKUP)),
                    new Rule.OnlyWhen(BACKUP_PATH, new Condition.Is<>(ACTION, Action.BACKUP)),
                    new Rule.OnlyWhen(RETENTION, new Condition.Is<>(ACTION, Action.BACKUP)));

    private FileSourceOptions() {}

    private static Option<List<Options>> entries(
            String key, OptionRules rules, Option<?> shorthand, String description) {
        return Option.of(key, new ValueType.ListOf<>(new ValueType.Group(rules, shorthand), false), description);
    }
}
