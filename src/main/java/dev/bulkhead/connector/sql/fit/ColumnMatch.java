package dev.bulkhead.connector.sql.fit;

import dev.bulkhead.connector.sql.dialect.RowWriter;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Warnings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A source table's columns paired with a target's, and what has to happen to values on the way. */
public final class ColumnMatch {

    private record Pair(Column source, TargetColumn target, Optional<ValueFit> fit) {}

    private final TableSchema table;
    private final List<Pair> pairs = new ArrayList<>();
    private final Map<String, String> targetNames = new HashMap<>();
    private final RowLayout layout;
    private final WantedTypes wanted;

    /** Pairs columns in order; {@code targets} has one for each of the table's. */
    public ColumnMatch(
            TableSchema table,
            Destination destination,
            List<TargetColumn> targets,
            SinkDialect dialect,
            boolean created) {
        this.table = table;
        this.wanted = new WantedTypes(table, destination, dialect);
        boolean identical = table.dialect().equals(dialect.name());
        for (int at = 0; at < targets.size(); at++) {
            Column source = table.columns().get(at);
            TargetColumn target = targets.get(at);
            if (targetNames.containsValue(target.name())) {
                throw twins(target.name(), source.name());
            }
            targetNames.put(source.name(), target.name());
            if (!target.computed()) {
                pairs.add(new Pair(source, target, fit(source, target)));
                identical &= source.isDerived()
                        ? dialect.checksAsUsual(target)
                        : source.nativeType().equals(target.nativeType())
                                && source.type().equals(target.type());
            }
        }
        List<Column> sources = pairs.stream().map(Pair::source).toList();
        Optional<RowFormat> own = identical ? table.nativeFormat() : Optional.empty();
        layout = new RowLayout(
                own.filter(format -> dialect.passes(format, sources, table.key(), created))
                        .orElse(RowFormat.TEXT),
                sources);
    }

    private Optional<ValueFit> fit(Column source, TargetColumn target) {
        try {
            return ValueFit.between(source, target);
        } catch (Refusal unrelated) {
            throw unrelated.showing(wanted.misfit(source, target));
        }
    }

    public static Refusal twins(String target, String source) {
        return Refusal.ofTable(
                "two columns would both go to column " + target + "; one of them is " + source,
                "Leave one out with columns, rename one in a query, or turn sink.lower_case_names off");
    }

    /** Finds each of the table's columns among an existing target's: by its exact name, or else ignoring case. */
    public static List<TargetColumn> byName(
            TableSchema table, Destination destination, List<TargetColumn> present, SinkDialect dialect) {
        List<TargetColumn> found = new ArrayList<>();
        List<Evidence.Field> missing = new ArrayList<>();
        WantedTypes types = new WantedTypes(table, destination, dialect);
        for (Column column : table.columns()) {
            String wanted = dialect.identifiers().fit(destination.rename(column.name()));
            find(wanted, present).ifPresentOrElse(found::add, () -> missing.add(types.missing(column, wanted)));
        }
        Set<TargetColumn> paired = new HashSet<>(found);
        List<TargetColumn> spare =
                present.stream().filter(target -> !paired.contains(target)).toList();
        if (!missing.isEmpty()) {
            Evidence lack = types.wanting(Cause.MISSING_COLUMN, missing);
            throw Refusal.ofTable(
                            "the target " + destination.target() + " has no column "
                                    + String.join(", ", lack.columnNames()),
                            "Add the missing columns at the target, have a copy add them with sink.evolve: true, leave them out with columns, or use RECREATE_SCHEMA")
                    .showing(spare.size() == 1 ? lack.naming(spare.get(0).name()) : lack);
        }
        List<Evidence.Field> required = spare.stream()
                .filter(TargetColumn::required)
                .map(target -> Evidence.Field.named(target.name()))
                .toList();
        if (!required.isEmpty()) {
            throw Refusal.ofTable(
                            "the target's column " + required.get(0).name()
                                    + " needs a value, and the source has no such column",
                            "Give the column a default or allow NULL in it")
                    .showing(Evidence.of(Cause.REQUIRED_COLUMN).in(required));
        }
        return found;
    }

    public static Optional<TargetColumn> find(String wanted, List<TargetColumn> present) {
        List<TargetColumn> alike = present.stream()
                .filter(target -> target.name().equalsIgnoreCase(wanted))
                .toList();
        return alike.stream()
                .filter(target -> alike.size() == 1 || target.name().equals(wanted))
                .findFirst();
    }

    /** Names the columns whose values the target decides on, so that Bulkhead cannot vouch for them. */
    public void warnOfDoubts(Warnings warnings) {
        for (Column column : table.columns()) {
            if (!layout.columns().contains(column) && !(column.generator() instanceof Generator.Computed)) {
                warnings.warn(
                        table.path(), "Column " + column.name() + " is not copied, because the target computes it.");
            }
        }
        for (Pair pair : pairs) {
            String from = pair.source().nativeType();
            String to = pair.target().nativeType();
            Kind kind = pair.target().type().kind();
            if ((kind == Kind.OTHER || kind == Kind.JSON)
                    && !from.equalsIgnoreCase(to)
                    && !(pair.source().type().kind() == Kind.DURATION && to.equals("interval"))) {
                warnings.warn(
                        table.path(),
                        "Column " + pair.source().name() + " goes from " + from + " to " + to
                                + " by the target's own rules, which may normalise its values.");
            }
        }
    }

    public RowLayout layout() {
        return layout;
    }

    public List<TargetColumn> targets() {
        return pairs.stream().map(Pair::target).toList();
    }

    public List<String> targetNames() {
        return pairs.stream().map(pair -> pair.target().name()).toList();
    }

    /** The target's names for some source columns. */
    public List<String> translate(List<String> sourceNames) {
        return sourceNames.stream()
                .map(name -> targetNames.getOrDefault(name, name))
                .toList();
    }

    /**
     * The source's key or else the target's, if all its columns are written; empty if neither is. The target's comes
     * first where it adds columns, as for shards: rows that it tells apart must not overwrite each other.
     */
    public List<String> key(List<String> targetKey) {
        List<String> written = targetNames();
        List<String> own = translate(table.key());
        boolean wider = targetKey.size() > own.size() && targetKey.containsAll(own);
        return (wider ? Stream.of(targetKey, own) : Stream.of(own, targetKey))
                .filter(key -> !key.isEmpty() && written.containsAll(key))
                .findFirst()
                .orElse(List.of());
    }

    /** A writer that fits the values first, or the given one if none needs it. */
    public RowWriter fitting(RowWriter writer, WritePlan plan) {
        List<Optional<ValueFit>> fits = pairs.stream().map(Pair::fit).toList();
        return fits.stream().anyMatch(Optional::isPresent)
                ? new FittingWriter(
                        writer,
                        new RowFits(
                                plan,
                                fits,
                                at -> wanted.misfit(
                                        pairs.get(at).source(), pairs.get(at).target())))
                : writer;
    }
}
