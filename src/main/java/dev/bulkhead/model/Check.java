package dev.bulkhead.model;

import java.util.List;

/** A check constraint. {@code sql} starts with {@code CHECK} and is in the source's dialect. */
public record Check(String name, List<String> columns, String sql) {}
