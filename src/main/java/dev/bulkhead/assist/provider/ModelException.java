package dev.bulkhead.assist.provider;

/** A model gave no usable answer. The message says what happened and then what to do, on one line and without any key. */
public final class ModelException extends Exception {
    private static final long serialVersionUID = 1;

    public enum Kind {
        /** No connection, or one that broke. */
        UNREACHABLE,
        TIMED_OUT,
        RATE_LIMITED,
        /** The provider is overloaded, or failed. */
        UNAVAILABLE,
        /** The account has no credit left. */
        QUOTA,
        /** The key is wrong, or may not do this. */
        DENIED,
        UNKNOWN_MODEL,
        PROMPT_TOO_LONG,
        /** The provider finds some other fault with the request, or redirects it. */
        REJECTED,
        /** The model declined, or a content filter stopped it. */
        REFUSED,
        CUT_OFF,
        EMPTY,
        /** The answer is not in the provider's format, or too large. */
        MALFORMED,
        INTERRUPTED
    }

    private final Kind kind;
    private final String problem;
    private final String remedy;

    /** Both texts are whole sentences. There is no cause, since a library's message may quote a key. */
    public ModelException(Kind kind, String problem, String remedy) {
        super((problem + " " + remedy).strip());
        this.kind = kind;
        this.problem = problem;
        this.remedy = remedy;
    }

    public Kind kind() {
        return kind;
    }

    public String problem() {
        return problem;
    }

    public String remedy() {
        return remedy;
    }
}
