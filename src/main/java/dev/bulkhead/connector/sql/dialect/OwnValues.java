package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * The values in the columns that only a target has, which are set aside while one transaction replaces its rows.
 *
 * @param written the columns that the new rows fill, the key among them
 */
public record OwnValues(TablePath table, List<String> key, List<String> written, List<String> own) {
    /** Gives the values back to the rows that have their keys, in the transaction that has set them aside. */
    public interface Stash {
        void restore() throws SQLException;
    }

    public List<String> keyAndOwn() {
        return Stream.concat(key.stream(), own.stream()).toList();
    }

    public Refusal cannotBeKept(String reason, String remedy) {
        return Refusal.ofTable(
                "a fresh copy cannot keep the values that only " + table + " has, in " + String.join(", ", own) + ": "
                        + reason,
                remedy + ", or drop these columns at the sink");
    }
}
