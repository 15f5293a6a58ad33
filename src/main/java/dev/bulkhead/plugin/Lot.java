package dev.bulkhead.plugin;

import java.util.function.BooleanSupplier;

/** What one copy or slice takes from an {@link Inbox}. The calls that take {@code stopped} may be long, and fail once it says so. */
public interface Lot {

    /** That of any other source. */
    Lot NONE = new Lot() {};

    /**
     * Chooses it, before a copy starts or starts again, and before a decoder gets its changes.
     *
     * @return a text that is the same only if an earlier process's chunks fit together with this one's
     */
    default String gather(BooleanSupplier stopped) throws Exception {
        return "";
    }

    /** Whether there may be a {@link #receipt}, for which its rows need a transaction of their own. */
    default boolean hasReceipt() {
        return false;
    }

    /** Whether rows that the table has failed on may still be with their sender, so that a slice without them proves nothing. */
    default boolean awaitsSender() {
        return false;
    }

    /** What has to commit together with the last of its rows. It is asked only of one that {@link #hasReceipt}. */
    default Edit receipt(BooleanSupplier stopped) throws Exception {
        return Edit.NONE;
    }

    /** That has committed. */
    default void committed() {}
}
