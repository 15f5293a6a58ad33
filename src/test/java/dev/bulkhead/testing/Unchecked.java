package dev.bulkhead.testing;

import java.util.concurrent.Callable;

/** Spares tests the checked exceptions of their set-up. */
public final class Unchecked {

    private Unchecked() {}

    public static <T> T get(Callable<T> action) {
        try {
            return action.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }
}
