package dev.bulkhead.connector.postgres.catalog;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out what a column's default, identity or formula amounts to. */
public final class Generators {

    private static final String SEQUENCES = """
            SELECT s.seqrelid, n.nspname, c.relname,
                   format('INCREMENT %%s MINVALUE %%s MAXVALUE %%s START %%s CACHE %%s%%s', seqincrement, seqmin, seqmax, seqstart, seqcache,
                          CASE WHEN seqcycle THEN ' CYCLE' END) AS options,
                   CASE WHEN has_sequence_privilege(s.seqrelid, 'SELECT, USAGE') THEN pg_sequence_last_value(s.seqrelid) END AS last,
                   (SELECT max(refobjid::int8) FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = s.seqrelid AND deptype = 'a') AS owner
            FROM pg_sequence s JOIN pg_class c ON c.oid = s.seqrelid JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE s.seqrelid = ANY (%s)""";

    private static final Pattern NEXTVAL = Pattern.compile("nextval\\('(?:[^']|'')++'::regclass\\)");
    private static final Pattern NOW = Pattern.compile(
            "(now|transaction_timestamp)\\(\\)|(CURRENT_DATE|CURRENT_TIMESTAMP|LOCALTIMESTAMP)(\\(\\d\\))?");
    private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d+)?");
    private static final Pattern QUOTED = Pattern.compile("'((?:[^']|'')*+)'::[\\w .\"]+(\\([\\d,]+\\))?");

    /** What the catalog says of one column. */
    record Facts(long table, @Nullable String expression, String identity, String generated, long sequence) {}

    private record Sequence(TablePath name, String options, OptionalLong last, long owner) {}

    private final Set<Long> wanted = new HashSet<>();
    private final Map<Long, Sequence> sequences = new HashMap<>();

    Facts note(long table, @Nullable String expression, String identity, String generated, long sequence) {
        if (sequence != 0) {
            wanted.add(sequence);
        }
        return new Facts(table, expression, identity, generated, sequence);
    }

    void readSequences(Connection connection) throws SQLException {
        if (wanted.isEmpty()) {
            return;
        }
        Sql.query(connection, SEQUENCES.formatted(Pg.oids(wanted)), row -> {
            long value = row.getLong("last");
            OptionalLong last = row.wasNull() ? OptionalLong.empty() : OptionalLong.of(value);
            sequences.put(
                    row.getLong("seqrelid"),
                    new Sequence(
                            new TablePath(row.getString("nspname"), row.getString("relname")),
                            row.getString("options"),
                            last,
                            row.getLong("owner")));
        });
    }

    @Nullable
    Generator of(Facts facts, DataType type) {
        Sequence sequence = sequences.get(facts.sequence());
        String sql = facts.expression();
        if (sequence != null
                && type.kind().isNumber()
                && (sql == null || NEXTVAL.matcher(sql).matches())) {
            Generator.Counter.Style style =
                    switch (facts.identity()) {
                        case "a" -> Generator.Counter.Style.IDENTITY_ALWAYS;
                        case "d" -> Generator.Counter.Style.IDENTITY_BY_DEFAULT;
                        default ->
                            sequence.owner() == facts.table()
                                    ? Generator.Counter.Style.OWNED_SEQUENCE
                                    : Generator.Counter.Style.SHARED_SEQUENCE;
                    };
            return new Generator.Counter(style, sequence.name(), sequence.options(), sequence.last());
        }
        if (sql == null) {
            return null;
        }
        return facts.generated().isEmpty()
                ? byDefault(sql, type.kind())
                : new Generator.Computed(sql, facts.generated().equals("s"));
    }

    public static Generator byDefault(String sql, Kind kind) {
        if (kind.isDated() && NOW.matcher(sql).matches() && (kind == Kind.DATE || !sql.equals("CURRENT_DATE"))) {
            return new Generator.Now(sql);
        }
        if (kind == Kind.BOOLEAN && (sql.equals("true") || sql.equals("false"))) {
            return new Generator.Constant(sql.substring(0, 1), sql);
        }
        if (kind.isNumber() && NUMBER.matcher(sql).matches()) {
            return new Generator.Constant(sql, sql);
        }
        Matcher quoted = QUOTED.matcher(sql);
        return quoted.matches()
                ? new Generator.Constant(quoted.group(1).replace("''", "'"), sql)
                : new Generator.Expression(sql);
    }
}
