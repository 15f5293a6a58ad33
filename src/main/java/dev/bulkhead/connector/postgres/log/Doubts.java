package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.connector.postgres.catalog.PgTypes;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.TableChangedException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Looks between a table's earlier structure and its present one for whatever may have changed rows without being logged. */
record Doubts(Selection selection, Blueprint before, Blueprint now) {
    /** Whether what the target gets depends on the column. */
    static boolean matters(Selection selection, String column) {
        return selection.selects(column) || Evaluation.asks(selection, column);
    }

    void requireNone() throws TableChangedException {
        if (before.keying().mayHaveLapsed(now.keying())) {
            throw new TableChangedException("its key was replaced, and the log does not tell when");
        }
        boolean rewritten = before.storage().entrySet().stream()
                .anyMatch(leaf ->
                        leaf.getValue().mayBeAlteredIn(now.storage().getOrDefault(leaf.getKey(), leaf.getValue())));
        for (Field old : before.fields()) {
            requireSameMeaning(old.name());
            if (matters(selection, old.name())) {
                requireSameValues(old, rewritten);
            }
        }
        for (Field field : now.fields()) {
            requireSameMeaning(field.name());
            if (before.field(field.number()).isEmpty()
                    && selection.selects(field.name())
                    && field.formula().isPresent()) {
                throw new TableChangedException("the generated column " + field.name() + " was added");
            }
        }
    }

    /** The job's own settings go by names. */
    private void requireSameMeaning(String name) throws TableChangedException {
        if ((selection.columns().contains(name) || Evaluation.asks(selection, name)) && !meansTheSame(name)) {
            throw new TableChangedException(
                    "its column " + name + ", which the job names, was added, dropped or renamed");
        }
    }

    private boolean meansTheSame(String name) {
        return before.field(name).map(Field::number).equals(now.field(name).map(Field::number));
    }

    private void requireSameValues(Field old, boolean rewritten) throws TableChangedException {
        String name = old.name();
        Optional<Field> found = now.field(old.number());
        if (found.isEmpty()) {
            if (rewritten && identifies(old)) {
                throw rewritten(name);
            }
            return;
        }
        Field field = found.get();
        if (rewritten && !field.version().equals(old.version())) {
            throw rewritten(name);
        }
        boolean comparesAlike = field.type() == old.type()
                && Objects.equals(field.column().collation(), old.column().collation());
        if (field.values().family() != old.values().family() || (!comparesAlike && Evaluation.asks(selection, name))) {
            throw new TableChangedException("the type of its column " + name + " has changed");
        }
        if (!Set.copyOf(field.values().stamps()).containsAll(old.values().stamps())) {
            throw new TableChangedException(
                    "a label or an attribute in the type of its column " + name + " has changed");
        }
        // It is also spelled anew when a column in it is renamed.
        if (!field.formula().equals(old.formula()) && !isUntouched(old)) {
            throw new TableChangedException("the formula of its column " + name + " has changed");
        }
    }

    /**
     * Makes sure that no changes have been decoded in the earlier structure which belong to one that the log announces alike,
     * as after {@code DROP x, ADD x}.
     */
    void requireNoImpostor(Blueprint next) throws TableChangedException {
        List<Field> old = before.logged();
        boolean ordered = before.ordered() && now.ordered();
        for (Field field : old) {
            if (!ordered && now.field(field.name()).isPresent() && !meansTheSame(field.name())) {
                throw replaced(field);
            }
            // A new column comes last, so it shows unless the last one has given up its name.
            if (next.field(field.number()).isEmpty()
                    && (!ordered || !isUntouched(old.get(old.size() - 1)))
                    && mayHaveBeenReplaced(field, next)) {
                throw replaced(field);
            }
        }
    }

    /** A column that is gone again has done harm only if changes have looked for their rows by it. */
    private boolean mayHaveBeenReplaced(Field dropped, Blueprint next) {
        return IntStream.rangeClosed(before.highest() + 1, now.highest())
                .anyMatch(number -> now.field(number).isEmpty()
                        ? identifies(dropped)
                        : next.field(number)
                                .filter(added -> matters(selection, added.name()))
                                .filter(added -> PgTypes.mayBecome(
                                        dropped.values().family(),
                                        added.values().family()))
                                .isPresent());
    }

    private boolean identifies(Field old) {
        List<String> identity = before.keying().columns();
        return identity.isEmpty() ? selection.selects(old.name()) : identity.contains(old.name());
    }

    boolean isUntouched(Field old) {
        return now.field(old.number())
                .filter(field -> field.version().equals(old.version()))
                .isPresent();
    }

    private static TableChangedException rewritten(String column) {
        return new TableChangedException("its column " + column + " was altered, and its rows were rewritten");
    }

    private static TableChangedException replaced(Field field) {
        return new TableChangedException(
                "another column may have taken the place of " + field.name() + ", and the log does not tell when");
    }
}
