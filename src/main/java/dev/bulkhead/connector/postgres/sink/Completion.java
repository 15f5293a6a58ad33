package dev.bulkhead.connector.postgres.sink;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Check;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Writes what a created table gets once its rows are in: keys, indexes, checks, defaults, sequences and statistics. */
final class Completion {

    /**
     * A full analysis sorts 30,000 rows by every column, which for a small table costs more than loading it. So the
     * sample grows with the table, and autovacuum, which counts all rows as new, refines the statistics afterwards. It
     * passes tiny tables over, and they are analysed in full.
     */
    private static final String SAMPLE_BY_SIZE = """
            SELECT set_config('default_statistics_target', (1 + size / 524288)::text, true) FROM pg_relation_size(%s) size
            WHERE size > 16384 AND 1 + size / 524288 < current_setting('default_statistics_target')::int""";

    private final TableSchema table;
    private final Destination destination;
    private final TablePath target;
    private final List<TargetColumn> columns;
    private final Namespace namespace;
    private final Consumer<String> warn;
    private final boolean sameKind;
    private final boolean followed;
    private final Set<String> taken = new HashSet<>();
    private final Script script = new Script();

    Completion(
            TableSchema table,
            Destination destination,
            List<TargetColumn> columns,
            Namespace namespace,
            boolean followed,
            Consumer<String> warn) {
        this.followed = followed;
        this.table = table;
        this.destination = destination;
        this.target = destination.target();
        this.columns = columns;
        this.namespace = namespace;
        this.warn = warn;
        this.sameKind = table.dialect().equals(Pg.DIALECT);
    }

    /** A table that is replaced is locked only at the end, so the indexes are built under other names first. */
    Script script(TablePath work, boolean replace) {
        List<String> renames = new ArrayList<>();
        UnaryOperator<String> forNow = name -> {
            String temporary = work.table() + "_" + renames.size();
            renames.add("ALTER INDEX IF EXISTS " + Pg.quote(work.sibling(temporary)) + " RENAME TO " + Pg.quote(name));
            return temporary;
        };
        addIndexes(work, replace ? forNow : UnaryOperator.identity());
        addChecks(work, check -> true);
        eachColumn((source, column) -> addDefault(work, source, column));
        script.must(SAMPLE_BY_SIZE.formatted(Pg.regclass(work))).must("ANALYZE " + Pg.quote(work));
        if (replace) {
            script.must(Sequences.disownShared(target)).must("DROP TABLE IF EXISTS " + Pg.quote(target));
        }
        if (!work.equals(target)) {
            script.must("ALTER TABLE " + Pg.quote(work) + " RESET (autovacuum_enabled)");
            script.must("ALTER TABLE " + Pg.quote(work) + " RENAME TO " + Pg.quote(target.table()));
        }
        renames.forEach(script::must);
        eachColumn(this::addSequence);
        return script;
    }

    /** Whether the names in its script are safe from other processes. If not, the next completion chooses others. */
    boolean securesNames(Connection connection) throws SQLException {
        return namespace.secure(connection, target, taken);
    }

    /** Only what could refuse a row, under names that are of no consequence. */
    Script keys(TablePath work) {
        addIndexes(work, name -> Pg.NAMES.internal(work + "\n" + name));
        addChecks(work, check -> !check.sql().endsWith("NOT VALID"));
        return script.must(PgDialect.CHECK_AT_ONCE);
    }

    private void addChecks(TablePath work, Predicate<Check> wanted) {
        for (Check check : table.checks()) {
            if (sameKind && wanted.test(check)) {
                script.may(
                        addConstraint(work, Pg.NAMES.fit(destination.rename(check.name())), renamed(check.sql())),
                        "check " + check.name());
            }
        }
    }

    /** Names what is left out from the start, as opposed to what the server turns out to refuse. */
    void warnOfOmissions() {
        List<String> omitted = new ArrayList<>(table.omissions());
        String foreign = " (it is written in " + table.dialect() + "'s SQL)";
        eachColumn((source, column) -> {
            if (source.generator() instanceof Generator.Computed && !column.computed()) {
                omitted.add("the formula of column " + source.name() + " (its values are copied)");
            } else if (source.generator() instanceof Generator.Expression && !sameKind) {
                omitted.add("the default of column " + source.name() + foreign);
            }
        });
        if (!sameKind) {
            table.checks().forEach(check -> omitted.add("check " + check.name() + foreign));
            table.indexes().stream()
                    .filter(index -> !index.portable())
                    .forEach(index -> omitted.add("index " + index.name() + foreign));
        }
        omitted.forEach(what -> warn.accept("Left out: " + what + "."));
    }

    private void addIndexes(TablePath work, UnaryOperator<String> naming) {
        table.primaryKey().ifPresent(key -> {
            String name = keyName(key);
            script.must(addConstraint(
                    work, naming.apply(name), usesOwnSql(key) ? renamed(key.sql()) : "PRIMARY KEY " + list(key)));
        });
        for (Index index : table.indexes()) {
            if (sameKind || index.portable()) {
                String name = naming.apply(claim(index.name(), 'i', false));
                String sql = usesOwnSql(index) && index.constraint()
                        ? addConstraint(work, name, renamed(index.sql()))
                        : "CREATE " + (index.unique() ? "UNIQUE " : "") + "INDEX " + Pg.quote(name) + " ON "
                                + Pg.quote(work) + " " + (usesOwnSql(index) ? renamed(index.sql()) : list(index));
                script.may(sql, "index " + index.name());
            }
        }
    }

    String keyName(Index key) {
        return claim(keepsNames() ? key.name() : target.table() + "_pkey", 'i', false);
    }

    private boolean usesOwnSql(Index index) {
        return sameKind && !index.sql().isEmpty();
    }

    private String renamed(String sql) {
        return Renaming.apply(sql, table, destination);
    }

    private void addDefault(TablePath work, Column source, TargetColumn column) {
        String alter = "ALTER TABLE " + Pg.quote(work) + " ALTER " + Pg.quote(column.name());
        if (source.nullability() == Column.Nullability.NOT_NULL_UNLESS_CONVERTED
                && !followed
                && !table.key().contains(source.name())) {
            script.may(alter + " SET NOT NULL", "NOT NULL on column " + source.name());
        }
        Optional<String> value = defaultOf(source);
        if (value.isPresent() && value.get().indexOf('\0') >= 0) {
            warn.accept("Left out: the default of column " + source.name() + " (it holds a NUL).");
        } else if (value.isPresent()) {
            script.may(alter + " SET DEFAULT " + value.get(), "the default of column " + source.name());
        }
    }

    Optional<String> defaultOf(Column source) {
        String value = null;
        if (source.generator() instanceof Generator.Constant constant) {
            value = sameKind && destination.types().of(source).isEmpty() ? constant.sql() : Pg.literal(constant.text());
        } else if (source.generator() instanceof Generator.Now now) {
            value = sameKind ? now.sql() : "CURRENT_TIMESTAMP";
        } else if (source.generator() instanceof Generator.Expression expression && sameKind) {
            value = expression.sql();
        }
        return Optional.ofNullable(value);
    }

    /** The schemas of the table and its sequences. */
    Set<String> schemas() {
        Set<String> schemas = new HashSet<>(Set.of(target.schema()));
        table.columns().forEach(column -> sharedSequence(column).ifPresent(sequence -> schemas.add(sequence.schema())));
        return schemas;
    }

    /** A sequence from another schema stays there if the table stays in its own: more tables may draw on it. */
    private Optional<TablePath> sharedSequence(Column column) {
        boolean inPlace = sameKind && target.equals(table.path());
        return column.generator() instanceof Generator.Counter counter && inPlace
                ? Optional.ofNullable(counter.sequence())
                        .filter(sequence -> !sequence.schema().equals(target.schema()))
                : Optional.empty();
    }

    private void addSequence(Column source, TargetColumn column) {
        if (source.generator() instanceof Generator.Counter counter) {
            script.may(sequence(source, counter, column), "the sequence of column " + source.name());
        }
    }

    String sequence(Column source, Generator.Counter counter, TargetColumn column) {
        TablePath sequence = sharedSequence(source).orElseGet(() -> target.sibling(sequenceName(counter, column)));
        boolean canBeIdentity = column.type().kind().isInteger() && source.nullability() == Column.Nullability.NOT_NULL;
        return Sequences.attach(
                sequence, counter, sameKind ? counter.options() : "", canBeIdentity, target, column.name());
    }

    private String sequenceName(Generator.Counter counter, TargetColumn column) {
        TablePath original = counter.sequence();
        return original != null && keepsNames()
                ? claim(original.table(), 'S', !counter.isIdentity())
                : claim(target.table() + "_" + column.name() + "_seq", 'S', false);
    }

    private boolean keepsNames() {
        return sameKind && target.table().equals(destination.rename(table.path().table()));
    }

    private String claim(String wanted, char kind, boolean shareable) {
        return namespace.claim(target, destination.rename(wanted), kind, shareable, taken);
    }

    private String list(Index index) {
        List<String> names = table.columnNames();
        return "("
                + Pg.NAMES.list(index.columns().stream()
                        .map(name -> columns.get(names.indexOf(name)).name())
                        .toList()) + ")";
    }

    private static String addConstraint(TablePath work, String name, String definition) {
        return "ALTER TABLE " + Pg.quote(work) + " ADD CONSTRAINT " + Pg.quote(name) + " " + definition;
    }

    private void eachColumn(BiConsumer<Column, TargetColumn> action) {
        for (int at = 0; at < columns.size(); at++) {
            action.accept(table.columns().get(at), columns.get(at));
        }
    }
}
