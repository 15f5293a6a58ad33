package dev.bulkhead.model;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A fault that Bulkhead found itself, or can explain better than the error that revealed it. */
public final class Refusal extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final Scope scope;
    private final String hint;
    private final @Nullable String column;
    private final @Nullable String transform;
    private final transient @Nullable RowValues skipped;
    private final transient Evidence evidence;

    /** {@code hint} says what a person can do about it, as a sentence without its full stop. */
    public Refusal(Scope scope, String message, String hint, @Nullable Throwable cause) {
        this(scope, message, hint, cause, null, null, null, Evidence.NONE);
    }

    private Refusal(
            Scope scope,
            @Nullable String message,
            String hint,
            @Nullable Throwable cause,
            @Nullable String column,
            @Nullable String transform,
            @Nullable RowValues skipped,
            Evidence evidence) {
        super(message, cause);
        this.scope = scope;
        this.hint = hint;
        this.column = column;
        this.transform = transform;
        this.skipped = skipped;
        this.evidence = evidence;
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

    /** The same refusal, of a value in this column. */
    public Refusal in(@Nullable String faultyColumn) {
        return new Refusal(scope, getMessage(), hint, getCause(), faultyColumn, transform, skipped, evidence);
    }

    public Optional<String> column() {
        return Optional.ofNullable(column);
    }

    /** The same refusal, by a transform of this type. Its phase is then {@link Phase#TRANSFORM}, wherever it surfaces. */
    public Refusal by(String transformType) {
        return new Refusal(scope, getMessage(), hint, getCause(), column, transformType, skipped, evidence);
    }

    public Optional<String> transform() {
        return Optional.ofNullable(transform);
    }

    /** The same refusal from a reader that has passed over this row, and can go on with the next. */
    public Refusal skipping(RowValues row) {
        return new Refusal(scope, getMessage(), hint, getCause(), column, transform, row, evidence);
    }

    public Optional<RowValues> skipped() {
        return Optional.ofNullable(skipped);
    }

    /** The same refusal, with the facts that a remedy is made from. */
    public Refusal showing(Evidence found) {
        return new Refusal(scope, getMessage(), hint, getCause(), column, transform, skipped, found);
    }

    public Evidence evidence() {
        return evidence;
    }
}
