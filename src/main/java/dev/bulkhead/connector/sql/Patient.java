package dev.bulkhead.connector.sql;

import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The table that an advisor is asked about.
 *
 * @param catalog a connection to its server, if there is one
 */
public record Patient(TablePath table, Evidence evidence, String message, Optional<Connection> catalog) {
    /** The first column of the query's rows. Nothing without a connection. */
    public List<String> ask(String query) throws SQLException {
        return catalog.isPresent() ? Sql.strings(catalog.get(), query) : List.of();
    }

    /**
     * Which of the catalog's names the error is about, for a server that gives it in no field: the only one
     * that the message has in quotes.
     */
    public Optional<String> among(List<String> names) {
        List<String> meant = names.stream()
                .filter(name -> Pattern.compile("[\"'`.]" + Pattern.quote(name) + "[\"'`:]")
                        .matcher(message)
                        .find())
                .toList();
        return meant.size() == 1 ? Optional.of(meant.get(0)) : Optional.empty();
    }
}
