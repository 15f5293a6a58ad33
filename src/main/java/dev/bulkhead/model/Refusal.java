package dev.bulkhead.model;

import org.jspecify.annotations.Nullable;

/** A fault that Bulkhead found itself, or can explain better than the error that revealed it. */
public final class Refusal extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final Scope scope;
    private final String hint;

    /** {@code hint} says what a person can do about it, as a sentence without its full stop. */
    public Refusal(Scope scope, String message, String hint, @Nullable Throwable cause) {
        super(message, cause);
        this.scope = scope;
        this.hint = hint;
    }

    public Refusal(Scope scope, String message, String hint) {
        this(scope, message, hint, null);
    }

    public static Refusal ofTable(String message, String hint) {
        return new Refusal(Scope.TABLE, message, hint);
    }

    public Scope scope() {
        return scope;
    }

    public String hint() {
        return hint;
    }
}
