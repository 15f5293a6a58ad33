package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.connector.postgres.log.publication.Storage;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.plugin.TableChangedException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the rows from before a column was added have in it. The catalog keeps that value, whatever becomes of the column's default,
 * until the rows are rewritten.
 */
final class Fills {
    private static final String QUERY = """
            SELECT attname, array_to_string(attmissingval, '') AS fill
            FROM pg_attribute WHERE attrelid = ANY (%s) AND attname = ANY (%s::name[])""";

    private final Map<String, Set<Optional<String>>> found = new HashMap<>();
    private final boolean sameFiles;

    /** A partition that is newer than the earlier structure may be newer than the column as well, and is not asked. */
    Fills(Connection connection, Blueprint before, Blueprint now) throws SQLException {
        sameFiles = before.storage().entrySet().stream()
                .allMatch(leaf -> now.storage()
                                .getOrDefault(leaf.getKey(), new Storage(0, 0))
                                .file()
                        == leaf.getValue().file());
        Set<String> added = new HashSet<>();
        now.fields().stream()
                .filter(field -> before.field(field.number()).isEmpty())
                .forEach(field -> added.add(field.name()));
        if (!added.isEmpty()) {
            Sql.query(
                    connection,
                    QUERY.formatted(Pg.oids(before.storage().keySet()), Pg.texts(added)),
                    row -> found.computeIfAbsent(row.getString("attname"), name -> new HashSet<>())
                            .add(Optional.ofNullable(row.getString("fill"))));
        }
    }

    /** For a column as the catalog has it now. Empty for NULL. */
    Optional<String> of(Field field) throws TableChangedException {
        Set<Optional<String>> values = found.getOrDefault(field.name(), Set.of(Optional.empty()));
        Optional<String> value = values.iterator().next();
        if (values.size() > 1 || (value.isEmpty() && !sameFiles)) {
            throw new TableChangedException("its column " + field.name() + " was added, and its rows were rewritten");
        }
        return field.values().traits().contains(Field.Trait.AMOUNT)
                ? value.map(amount -> amount.replaceAll("[$,]", ""))
                : value;
    }
}
