package dev.bulkhead.model;

/** How far a fault reaches. */
public enum Scope {
    /** One row cannot be read or held. */
    ROW,
    /** The same work may succeed if it is tried again: a deadlock, a lock wait, one dropped connection. */
    TRANSIENT,
    /** The table cannot be copied until someone acts. */
    TABLE,
    /** No table can be copied, and none is to blame. It may pass: a server that is down, read-only or full. */
    SHARED,
    /** The same, but waiting will not help: a refused login, another process that has taken the job over. */
    FATAL;

    public boolean isShared() {
        return this == SHARED || this == FATAL;
    }
}
