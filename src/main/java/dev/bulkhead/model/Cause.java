package dev.bulkhead.model;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Why a table failed, as far as that decides the remedy. It is told by codes, or by the place that refused the table. */
public enum Cause {
    MISSING_TABLE,
    NO_PRIVILEGE,
    NO_CREATE_PRIVILEGE,
    NOT_OWNER,
    ROW_SECURITY,
    NO_REPLICA_IDENTITY,
    UNLOGGED,
    NOT_PUBLISHED,
    UNREADABLE,
    MISSING_TARGET,
    NAME_TAKEN,
    HOLDS_ROWS,
    MISSING_COLUMN,
    REQUIRED_COLUMN,
    NARROW_COLUMN,
    NO_TYPE,
    TARGET_ALTERED,
    SCHEMA_CHANGE,
    CHANGE_REFUSED,
    COPY_LIMIT,
    NULL_VALUE,
    CHECK,
    DUPLICATE,
    FOREIGN_KEY,
    TRIGGER,
    BAD_ROW,
    LETTER_LIMIT,
    TRANSFORM,
    LOCKED,
    STALLED,
    INTERRUPTED,
    UNKNOWN;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** One that a later release has added is unknown. */
    public static Cause labelled(String label) {
        return Arrays.stream(values())
                .filter(cause -> cause.label().equals(label))
                .findFirst()
                .orElse(UNKNOWN);
    }

    /** What a SQLSTATE says on every database that has it. */
    public static Cause ofState(@Nullable String state) {
        if (state == null || state.length() != 5) {
            return UNKNOWN;
        }
        return switch (state) {
            case "42501" -> NO_PRIVILEGE;
            case "23502" -> NULL_VALUE;
            case "23503", "23506" -> FOREIGN_KEY;
            case "23505" -> DUPLICATE;
            case "23513", "23514" -> CHECK;
            case "P0001", "45000" -> TRIGGER;
            case "55P03", "HYT00" -> LOCKED;
            case "42703", "42S22" -> TARGET_ALTERED;
            case "42P01", "42S02" -> MISSING_TARGET;
            default -> state.startsWith("22") || state.startsWith("23") ? BAD_ROW : UNKNOWN;
        };
    }

    /** The source neither takes rows nor is a target, so such an error there comes from what the job selects. */
    public Cause atSource() {
        return switch (this) {
            case TARGET_ALTERED, MISSING_TARGET, NULL_VALUE, CHECK, DUPLICATE, FOREIGN_KEY, TRIGGER, BAD_ROW ->
                UNREADABLE;
            default -> this;
        };
    }
}
