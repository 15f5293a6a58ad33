package dev.bulkhead.seatunnel.hocon;

import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Origin;

/** A fault of syntax, after which the rest of a file means nothing. */
public final class Unreadable extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final transient Mistake mistake;

    public Unreadable(Origin origin, String message) {
        super(message);
        mistake = new Mistake(origin, message);
    }

    public Mistake mistake() {
        return mistake;
    }
}
