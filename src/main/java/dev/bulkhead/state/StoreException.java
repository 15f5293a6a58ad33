package dev.bulkhead.state;

import java.io.IOException;

/** The state store or folder has failed. The message is whole: it names the cause and the remedy, and holds no secret. */
public final class StoreException extends IOException {
    private static final long serialVersionUID = 1L;

    /** What is wrong with the store. */
    public enum Reason {
        /** Its server does not answer, which may pass. */
        UNREACHABLE,
        DAMAGED,
        NEWER_FORMAT,
        /** It is full, or may not be used. */
        REFUSED
    }

    private final Reason reason;

    StoreException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    static StoreException newer(String store, int format) {
        return new StoreException(
                Reason.NEWER_FORMAT,
                "The state store " + store + " has format " + format + ", and this Bulkhead knows only "
                        + StateStore.FORMAT + ". Use the newer Bulkhead that wrote it");
    }

    static StoreException closed() {
        return new StoreException(Reason.REFUSED, "The state store is closed, since the job has ended");
    }

    public Reason reason() {
        return reason;
    }
}
