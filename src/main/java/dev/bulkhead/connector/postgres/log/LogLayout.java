package dev.bulkhead.connector.postgres.log;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How the values of a logged row map to the table's columns. A partition may have them in another order.
 *
 * @param places for each value, its column
 * @param identifying for each value, whether an old row has it
 */
@SuppressWarnings("ArrayRecordComponent")
public record LogLayout(int[] places, boolean[] identifying) {
    /** Empty if the announcement is of another structure. */
    static Optional<LogLayout> of(Announcement logged, Blueprint table) {
        List<Announcement.Item> items = logged.items();
        if (items.size() != table.logged().size() || !table.keying().admits(logged)) {
            return Optional.empty();
        }
        Map<String, Integer> unseen = new HashMap<>();
        table.fields().forEach(field -> unseen.put(field.name(), unseen.size()));
        LogLayout layout = new LogLayout(new int[items.size()], new boolean[items.size()]);
        for (int at = 0; at < items.size(); at++) {
            Announcement.Item item = items.get(at);
            Integer place = unseen.remove(item.name());
            if (place == null || (table.ordered() && at > 0 && place < layout.places[at - 1])) {
                return Optional.empty();
            }
            Field field = table.fields().get(place);
            if (field.omitted() || !field.hasTypeOf(item)) {
                return Optional.empty();
            }
            layout.places[at] = place;
            layout.identifying[at] = item.identifying();
        }
        return Optional.of(layout);
    }

    /** Whether all these columns are part of the replica identity. */
    boolean identifies(int[] columns) {
        int found = 0;
        for (int at = 0; at < places.length; at++) {
            for (int column = 0; identifying[at] && column < columns.length; column++) {
                found += columns[column] == places[at] ? 1 : 0;
            }
        }
        return found == columns.length;
    }
}
