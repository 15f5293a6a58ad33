package dev.bulkhead.connector.mysql.log.ddl;

import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.mysql.source.MySqlTable;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.plugin.TableChangedException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Works out the collation that a definition asks for. The server is asked once, and only if one is named. */
final class Collations {
    private final MySqlTable.Origin origin;
    private final Map<String, String> usual = new HashMap<>();

    Collations(MySqlTable.Origin origin) {
        this.origin = origin;
    }

    String resolve(Optional<String> charset, Optional<String> collation, String otherwise)
            throws SQLException, TableChangedException {
        if (charset.isEmpty() && collation.isEmpty()) {
            return otherwise;
        }
        if (usual.isEmpty()) {
            origin.control()
                    .transact(connection -> Sql.query(
                            connection,
                            "SELECT character_set_name, default_collate_name FROM information_schema.character_sets",
                            row -> usual.put(row.getString(1), row.getString(2))));
        }
        String name = collation.or(() -> charset).orElseThrow().toLowerCase(Locale.ROOT);
        if (!usual.containsKey("utf8")) {
            name = name.replaceFirst("^utf8(?=_|$)", "utf8mb3");
        }
        String ofCharset = usual.get(Syntax.charsetOf(name));
        if (ofCharset == null) {
            throw MaskedClause.notUnderstood();
        }
        return collation.isPresent() ? name : ofCharset;
    }
}
