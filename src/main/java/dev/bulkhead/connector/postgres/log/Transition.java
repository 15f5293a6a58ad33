package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.connector.postgres.catalog.Description;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.Prerequisite;
import dev.bulkhead.plugin.TableChangedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Takes a table a part of the way from an earlier structure to the catalog's, which may be several changes ahead of the log.
 * What allows more rows can be taken at once. What allows fewer has to wait until the table has caught up.
 */
final class Transition {
    private final Blueprint before;
    private final Blueprint now;
    private final Description description;
    private final Doubts doubts;

    Transition(Blueprint before, Portrait present) throws TableChangedException {
        this.before = before;
        now = present.blueprint();
        description = present.description();
        doubts = new Doubts(present.table().selection(), before, now);
        doubts.requireNone();
    }

    Blueprint whole() throws TableChangedException {
        doubts.requireNoImpostor(now);
        return now;
    }

    /** As far as the announcement shows. */
    Blueprint upTo(Announcement logged) throws TableChangedException {
        List<Integer> numbers = new Correspondence(before, now, logged).numbers();
        List<Field> fields = new ArrayList<>();
        for (Announcement.Item item : logged.items()) {
            fields.add(announced(numbers.get(fields.size()), item).as(item));
        }
        // The log never tells of these, so there is no place in it at which they have to change.
        before.fields().stream()
                .filter(Field::omitted)
                .flatMap(old -> now.field(old.number()).filter(Field::omitted).stream()
                        .map(field -> old.with(old.column().named(field.name()), field.values())))
                .forEach(fields::add);
        fields.sort(Comparator.comparingInt(Field::number));
        Blueprint next = keyed(respelled(fields), logged);
        doubts.requireNoImpostor(next);
        return next;
    }

    private Field announced(int number, Announcement.Item item) {
        Optional<Field> earlier = before.field(number);
        Optional<Field> later = now.field(number);
        if (later.isEmpty()) {
            return earlier.orElseThrow();
        }
        Field field = later.get();
        Column column = field.column();
        if (earlier.isEmpty()) {
            // An identity column takes no NULL.
            Column plain = column.generator() instanceof Generator.Counter ? column.generatedBy(null) : column;
            return field.with(plain, field.values()).with(Column.Nullability.NULLABLE);
        }
        Field old = earlier.get();
        return old.hasTypeOf(item)
                ? relabelled(old)
                : old.with(column.generatedBy(old.column().generator()), field.values())
                        .with(old.column().nullability());
    }

    /** A formula has to use the names that the fields have, and is known only with the earlier and the present ones. */
    private List<Field> respelled(List<Field> fields) throws TableChangedException {
        if (hasNames(before, fields)) {
            return fields;
        }
        List<Field> respelled = new ArrayList<>();
        for (Field field : fields) {
            Optional<Generator> formula = now.field(field.number()).flatMap(Field::formula);
            boolean differs = field.formula().isPresent() && !field.formula().equals(formula);
            if (differs && (formula.isEmpty() || !hasNames(now, fields))) {
                throw new TableChangedException(
                        "the formula of its column " + field.name() + " may use a column that was renamed");
            }
            respelled.add(
                    differs ? field.with(field.column().generatedBy(formula.orElseThrow()), field.values()) : field);
        }
        return respelled;
    }

    private static boolean hasNames(Blueprint table, List<Field> fields) {
        return fields.stream()
                .allMatch(field ->
                        table.field(field.number()).orElse(field).name().equals(field.name()));
    }

    /** With all the labels that there are, and NULL wherever it may have been allowed, if only for a while. */
    Blueprint loosened() throws TableChangedException {
        List<String> key = before.keyColumns();
        Keying keying = before.keying();
        boolean logged = keying.announced() && key.equals(keying.columns());
        if (!key.isEmpty() && !logged && !keying.guard().equals(now.keying().guard())) {
            throw new TableChangedException("its primary key has changed, and the log does not tell when");
        }
        List<Field> fields = before.fields().stream()
                .map(old -> doubts.isUntouched(old) || key.contains(old.name()) || isIdentity(old)
                        ? relabelled(old)
                        : relabelled(old).with(Column.Nullability.NULLABLE))
                .toList();
        return with(fields, keying, before.key());
    }

    private static boolean isIdentity(Field field) {
        return field.column().generator() instanceof Generator.Counter counter && counter.isIdentity();
    }

    private Field relabelled(Field old) {
        return now.field(old.number())
                .filter(field -> field.type() == old.type())
                .map(field -> old.with(old.column(), field.values()))
                .orElse(old);
    }

    private Blueprint keyed(List<Field> fields, Announcement logged) throws TableChangedException {
        Keying old = before.keying();
        Optional<List<String>> identity = follow(old.columns(), before, fields);
        if (identity.isPresent()) {
            Keying same = new Keying(identity.get(), old.announced(), old.guard());
            Keying unannounced = new Keying(identity.get(), false, old.guard());
            if (same.admits(logged)) {
                return with(fields, same, key(before, fields));
            }
            if (unannounced.admits(logged) && old.guard().equals(now.keying().guard())) {
                return with(fields, unannounced, key(before, fields));
            }
        }
        return rekeyed(fields, logged);
    }

    /** Only an announcement of just the new key shows that its columns were unique by then. */
    private Blueprint rekeyed(List<Field> fields, Announcement logged) throws TableChangedException {
        List<String> identity = follow(now.keying().columns(), now, fields).orElse(List.of());
        Keying keying = new Keying(identity, true, now.keying().guard());
        Optional<Index> key = key(now, fields);
        List<String> columns = key.map(Index::columns).orElse(List.of());
        boolean known = key.isPresent() == now.key().isPresent()
                && (key.isEmpty()
                        || columns.equals(identity)
                        || key(before, fields).map(Index::columns).equals(Optional.of(columns)));
        if (identity.isEmpty() || !keying.admits(logged) || !known) {
            throw PgDecoder.lostIdentity();
        }
        return with(
                fields.stream()
                        .map(field -> identity.contains(field.name()) ? field.with(Column.Nullability.NOT_NULL) : field)
                        .toList(),
                keying,
                key);
    }

    private static Optional<Index> key(Blueprint table, List<Field> fields) {
        return table.key()
                .flatMap(key -> follow(key.columns(), table, fields)
                        .map(columns -> new Index(
                                key.name(), columns, key.unique(), key.portable(), key.constraint(), key.sql())));
    }

    /** What those columns of the table are called among the fields. Empty if one is missing. */
    private static Optional<List<String>> follow(List<String> names, Blueprint table, List<Field> fields) {
        List<String> found = names.stream()
                .flatMap(name -> table.field(name).stream())
                .flatMap(named -> fields.stream().filter(field -> field.number() == named.number()))
                .map(Field::name)
                .toList();
        return found.size() == names.size() ? Optional.of(found) : Optional.empty();
    }

    private Blueprint with(List<Field> fields, Keying keying, Optional<Index> key) {
        return new Blueprint(
                before.oid(),
                before.kind(),
                fields,
                fields.stream().mapToInt(Field::number).reduce(before.highest(), Math::max),
                before.ordered() && now.ordered(),
                keying,
                key,
                prerequisites(fields),
                before.storage());
    }

    /** The catalog's for the columns that are still there, and any others that the table had. */
    private List<Prerequisite> prerequisites(List<Field> fields) {
        Set<Integer> numbers = Set.copyOf(fields.stream().map(Field::number).toList());
        List<Prerequisite> current = description
                .types()
                .prerequisites(Description.used(description.attributes().stream()
                        .filter(attribute -> numbers.contains(attribute.number()))
                        .toList()));
        List<Prerequisite> all = new ArrayList<>(current);
        before.prerequisites().stream()
                .filter(old -> current.stream()
                        .noneMatch(other ->
                                other.sort() == old.sort() && other.name().equals(old.name())))
                .forEach(all::add);
        return all;
    }
}
