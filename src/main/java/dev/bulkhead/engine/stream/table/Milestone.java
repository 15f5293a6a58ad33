package dev.bulkhead.engine.stream.table;

import dev.bulkhead.plugin.Position;

/** A position that the reader has passed. {@code serial} counts the transactions before it that changed a followed table. */
public record Milestone(long serial, Position position) {}
