package dev.bulkhead.soak;

import java.util.Locale;

/** What a fault does. */
enum Kind {
    KILL,
    FREEZE,
    CRASH_SOURCE,
    CRASH_SINK,
    CRASH_BROKER,
    CUT,
    STALL,
    CUT_COMMIT,
    FILL_DISK,
    REVOKE,
    CONSTRAINT,
    LOCK,
    DAMAGE_BACKLOG,
    REVOKE_SOURCE,
    LOCK_SOURCE;

    /** Whether it concerns one table, and lasts through a calm and the next storm. */
    boolean besieges() {
        return compareTo(REVOKE) >= 0;
    }

    boolean besiegesSource() {
        return this == REVOKE_SOURCE || this == LOCK_SOURCE;
    }

    boolean suits(int workers) {
        return workers > 1 || this != CRASH_BROKER;
    }

    boolean mayEndProcess() {
        return this == KILL || this == FILL_DISK;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
