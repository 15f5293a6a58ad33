package dev.bulkhead.plugin;

/** A table's chunks can no longer be read at one point in time, so its copy has to start again. */
public final class TableChangedException extends Exception {

    private static final long serialVersionUID = 1L;

    public TableChangedException(String message) {
        super(message);
    }
}
