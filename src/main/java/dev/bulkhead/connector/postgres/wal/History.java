package dev.bulkhead.connector.postgres.wal;

import dev.bulkhead.plugin.PositionLostException;
import java.util.ArrayList;
import java.util.List;

/**
 * The timelines that have led to a server's present state, the oldest first.
 *
 * @param end how far the last one's log is on disk
 */
public record History(List<Timeline> timelines, long end) {
    /** Reads a history file, in which each line has an earlier timeline, where it ended, and why. */
    static History of(String system, long number, long end, String file) {
        List<Timeline> timelines = new ArrayList<>();
        long start = 0;
        for (String line : file.lines().map(String::strip).toList()) {
            if (!line.isEmpty() && !line.startsWith("#")) {
                String[] fields = line.split("\\s+", 3);
                timelines.add(new Timeline(system, Long.parseLong(fields[0]), start));
                start = WalPosition.lsn(fields[1]);
            }
        }
        timelines.add(new Timeline(system, number, start));
        return new History(timelines, end);
    }

    public Timeline current() {
        return timelines.get(timelines.size() - 1);
    }

    /** Fails unless the server has been through the position. */
    public void require(WalPosition position) throws PositionLostException {
        Timeline timeline = position.timeline();
        if (!timeline.system().equals(current().system())) {
            throw new PositionLostException("the source is another server than before: its system identifier is "
                    + current().system() + ", and was " + timeline.system());
        }
        int at = timelines.indexOf(timeline);
        if (at < 0) {
            throw new PositionLostException("the source has been rewound or replaced: the timeline " + timeline.number()
                    + " that the job has read is not in its history");
        }
        long last = at + 1 < timelines.size() ? timelines.get(at + 1).start() : end;
        if (position.lsn() > last) {
            throw new PositionLostException("the source has been rewound: its timeline " + timeline.number()
                    + " ends at " + WalPosition.spell(last) + ", and the job has read up to "
                    + WalPosition.spell(position.lsn()));
        }
    }
}
