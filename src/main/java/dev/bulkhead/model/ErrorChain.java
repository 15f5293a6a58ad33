package dev.bulkhead.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Looks through the errors that wrap one another. */
public final class ErrorChain {

    /** Causes may form a circle. */
    private static final int LONGEST = 20;

    private ErrorChain() {}

    /** The error itself, and then its causes. */
    public static List<Throwable> of(Throwable error) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable cause = error; cause != null && chain.size() < LONGEST; cause = cause.getCause()) {
            chain.add(cause);
        }
        return chain;
    }

    /** The outermost that has this type. */
    public static <T extends Throwable> Optional<T> find(Throwable error, Class<T> type) {
        return of(error).stream().filter(type::isInstance).map(type::cast).findFirst();
    }

    /** The innermost. */
    public static Throwable root(Throwable error) {
        List<Throwable> chain = of(error);
        return chain.get(chain.size() - 1);
    }
}
