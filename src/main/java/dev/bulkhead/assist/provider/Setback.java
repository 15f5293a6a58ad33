package dev.bulkhead.assist.provider;

import java.time.Duration;
import java.util.Optional;

/** One try has failed. It is unchecked, so that it can pass through a provider's library. */
final class Setback extends RuntimeException {
    private static final long serialVersionUID = 1;

    final ModelException failure;
    final boolean mayPass;

    /** How long the server asked to be left alone. */
    final transient Optional<Duration> pause;

    Setback(ModelException failure, boolean mayPass, Optional<Duration> pause) {
        super(failure.getMessage());
        this.failure = failure;
        this.mayPass = mayPass;
        this.pause = pause;
    }

    static Setback lasting(ModelException.Kind kind, String problem, String remedy) {
        return new Setback(new ModelException(kind, problem, remedy), false, Optional.empty());
    }

    static Setback interrupted() {
        return lasting(ModelException.Kind.INTERRUPTED, "The question to the model was cancelled.", "");
    }

    static Setback malformed(ModelSettings settings) {
        Provider provider = settings.provider();
        return lasting(
                ModelException.Kind.MALFORMED,
                "The answer of " + settings.server() + " is not in " + provider.title + "'s format.",
                "Check " + provider.urlVariable + ", and any proxy on the way.");
    }
}
