package dev.bulkhead.soak;

import java.time.Duration;

/**
 * One entry of the schedule.
 *
 * @param subject a worker, a link, or a table; empty where the kind says it all
 * @param start counted from the beginning of its storm
 * @param variant chooses among the ways in which its kind can happen
 */
record Fault(int number, Kind kind, String subject, Duration start, Duration length, int variant) {
    /** For what it leaves in tables, apart from every other fault's. */
    long mark() {
        return -number;
    }

    Fault renumbered(int other) {
        return new Fault(other, kind, subject, start, length, variant);
    }

    @Override
    public String toString() {
        return ("#" + number + " " + kind + " " + subject).strip();
    }
}
