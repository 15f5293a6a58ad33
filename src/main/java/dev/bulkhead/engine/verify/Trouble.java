package dev.bulkhead.engine.verify;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.model.Phase;
import java.util.concurrent.Callable;

/** An error, with the phase that tells at which end it happened. */
final class Trouble extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final Phase phase;
    private final Exception error;

    Trouble(Phase phase, Exception error) {
        super(error);
        this.phase = phase;
        this.error = error;
    }

    static <T> T in(Phase phase, Callable<T> step) {
        try {
            return step.call();
        } catch (Trouble | Fault placed) {
            throw placed;
        } catch (Exception error) {
            throw new Trouble(phase, error);
        }
    }

    Phase phase() {
        return phase;
    }

    Exception error() {
        return error;
    }
}
