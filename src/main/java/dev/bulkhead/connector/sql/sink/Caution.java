package dev.bulkhead.connector.sql.sink;

/** What a table's next transaction gives up, since the target has refused something after its last commit. */
final class Caution {
    private volatile boolean wary;
    private volatile boolean immediate;

    /** Whether even a costly way of undoing a write is worth having. */
    boolean isWary() {
        return wary;
    }

    /** Whether no constraint may wait for the commit, where it would not say which change it refuses. */
    boolean defersNothing() {
        return immediate;
    }

    void rowRefused() {
        wary = true;
    }

    void commitRefused() {
        wary = true;
        immediate = true;
    }

    void committed() {
        wary = false;
        immediate = false;
    }
}
