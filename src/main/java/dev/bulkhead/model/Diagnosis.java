package dev.bulkhead.model;

import org.jspecify.annotations.Nullable;

/**
 * A connector's reading of an error.
 *
 * @param blocked whether it is a wait for another session's lock, which is retried for a time instead of a number of times
 * @param hint what a person can do about it: a sentence without its full stop
 */
public record Diagnosis(
        Scope scope, boolean blocked, @Nullable String sqlState, String message, String hint) {}
