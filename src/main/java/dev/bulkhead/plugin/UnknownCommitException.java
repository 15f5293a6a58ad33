package dev.bulkhead.plugin;

/** A commit may or may not have happened, and the sink cannot be asked now. Its journal tells whoever claims it next. */
public final class UnknownCommitException extends Exception {
    private static final long serialVersionUID = 1L;

    public UnknownCommitException(Exception cause) {
        super(cause.getMessage(), cause);
    }
}
