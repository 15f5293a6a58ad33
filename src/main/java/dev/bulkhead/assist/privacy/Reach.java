package dev.bulkhead.assist.privacy;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a key's value can make a job reach or run. The first that matches counts. */
enum Reach {
    CODE("routes|camel(\\..*)?|sink\\.row_errors"),
    PROPERTY("(\\w+|sink\\.catalog)\\.properties\\..*"),
    SECRET("\\w+\\.password|http\\.(read_)?token|source\\.(token|agents\\..*)|datasources\\.token|transforms\\.secret"
            + "|\\w+\\.s3\\.(access_key|secret_key|session_token)|sink\\.catalog\\.(token|credential)"),
    ENDPOINT("notify\\.to|trace\\.collector|datasources\\.url|sink\\.(catalog\\.)?uri|\\w+\\.s3\\.endpoint"),
    DATABASE("\\w+\\.url"),
    USER("\\w+\\.user"),
    BROKERS("\\w+\\.brokers"),
    LISTENER("(http|source)\\.host"),
    DATASOURCE("\\w+\\.datasource"),
    PATH(
            "state\\.dir|(source|sink|datasources|source\\.files)\\.path|source\\.backup_path|\\w+\\.tls\\.(certificate|key)"),
    MACHINE_KEYS("\\w+\\.s3\\.default_credentials"),
    REMOVAL("source\\.post_sync_action"),
    CONDITION("source\\.tables\\.where"),
    SQL("source\\.tables\\.query|sink\\.(custom_sql|(delete_|truncate_)?statement)"),
    SQL_TYPE("(sink\\.types|source\\.tables\\.column_types)\\..*"),
    /** Names, patterns and formats. The SQL of a transform sees one row, and no server. */
    NOTHING("name|\\w+\\.(type|table|topic|format|s3\\.region)|cluster\\.worker"
            + "|transforms(\\.(tables|except|tables_regex|database|schema|path|with|value|prefix|suffix|include|exclude"
            + "|query|(columns|replace)(\\..*)?))?"
            + "|datasources\\.(field|token_header)|trace\\.sample_rate|dead_letters\\.max_ratio"
            + "|source\\.(tables|exclude|files|columns|key|generate|declare)(\\..*)?"
            + "|source\\.(startup|start|group|topics|topic_pattern|file_pattern|encoding|separator|quote|null_text|seed"
            + "|decimal_separator|(date|time|timestamp)_format)"
            + "|sink\\.(schema|separator|change_prefix|table_names|schema_topic\\.name|catalog\\.warehouse)"
            + "|sink\\.(rules|partition_by|topic_properties)(\\..*)?"),
    /** Such as a plugin's own key. */
    UNKNOWN(".*");

    private final Pattern keys;

    Reach(String keys) {
        this.keys = Pattern.compile(keys, Pattern.DOTALL);
    }

    static Reach of(String key) {
        return Stream.of(values())
                .filter(reach -> reach.keys.matcher(key).matches())
                .findFirst()
                .orElseThrow();
    }

    boolean isAddress() {
        return this == DATABASE || this == ENDPOINT || this == BROKERS || this == PATH || this == DATASOURCE;
    }
}
