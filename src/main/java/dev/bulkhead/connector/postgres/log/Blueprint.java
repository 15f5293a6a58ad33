package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.connector.postgres.catalog.Description;
import dev.bulkhead.connector.postgres.catalog.Relation;
import dev.bulkhead.connector.postgres.catalog.UserTypes;
import dev.bulkhead.connector.postgres.log.publication.Candidate;
import dev.bulkhead.connector.postgres.log.publication.Heap;
import dev.bulkhead.connector.postgres.log.publication.Storage;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.source.Scan;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.Prerequisite;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A followed table at one point of the log: enough to decode its changes, and to tell later what has become of it.
 *
 * @param fields all its columns, selected or not, by their numbers
 * @param highest the last number that was given to a column, which may be gone
 * @param ordered whether the log has the columns in that order. A partition may have its own
 * @param key its primary key, if that is selected
 * @param storage for each relation that holds its rows
 */
public record Blueprint(
        long oid,
        char kind,
        List<Field> fields,
        int highest,
        boolean ordered,
        Keying keying,
        Optional<Index> key,
        List<Prerequisite> prerequisites,
        Map<Long, Storage> storage) {

    static Blueprint of(Candidate table, Description description) {
        Heap root = table.root();
        List<String> omitted = root.omitted(table.survey().publication());
        UserTypes types = description.types();
        List<Field> fields = new ArrayList<>();
        for (Description.Attribute attribute : description.attributes()) {
            fields.add(new Field(
                    attribute.number(),
                    attribute.version(),
                    attribute.type(),
                    attribute.modifier(),
                    omitted.contains(attribute.name()),
                    description.schema().columns().get(fields.size()),
                    new Field.Values(
                            types.family(attribute.type()),
                            Field.Trait.of(attribute.name(), description),
                            types.labels(attribute.type()),
                            table.survey().types().of(attribute.type()))));
        }
        return new Blueprint(
                root.oid(),
                root.kind(),
                fields,
                root.highest(),
                table.leaves().stream().allMatch(leaf -> leaf.order().equals(root.order())),
                Keying.of(table),
                description.schema().primaryKey().filter(key -> table.isSelected(key.columns())),
                description.schema().prerequisites(),
                table.leaves().stream().collect(Collectors.toMap(Heap::oid, Heap::storage)));
    }

    Optional<Field> field(int number) {
        return fields.stream().filter(field -> field.number() == number).findFirst();
    }

    Optional<Field> field(String name) {
        return fields.stream().filter(field -> field.name().equals(name)).findFirst();
    }

    /** The columns whose values the log has. */
    List<Field> logged() {
        return fields.stream().filter(field -> !field.omitted()).toList();
    }

    List<String> keyColumns() {
        return key.map(Index::columns).orElse(List.of());
    }

    Scan scan(Selection selection) {
        List<Column> columns = fields.stream().map(Field::column).toList();
        TableSchema schema =
                TableSchema.of(selection.path(), Pg.DIALECT, columns).reshaped(columns, key, prerequisites);
        return new Scan(
                selection,
                Optional.of(new Relation(oid, selection.path(), kind, 0, false)),
                new Description(
                        schema,
                        List.of(),
                        new UserTypes(),
                        having(Field.Trait.AMOUNT),
                        having(Field.Trait.ORDINARY),
                        having(Field.Trait.WRAPPED_ENUM)));
    }

    private Set<String> having(Field.Trait trait) {
        return fields.stream()
                .filter(field -> field.values().traits().contains(trait))
                .map(Field::name)
                .collect(Collectors.toSet());
    }
}
