package dev.bulkhead.option;

import java.util.List;

/** What a user wrote, before any option has read it. */
public sealed interface Value {

    Origin origin();

    /** Nothing after the key. */
    record Empty(Origin origin) implements Value {}

    record Scalar(String text, Origin origin) implements Value {}

    record Sequence(List<Value> items, Origin origin) implements Value {}

    record Mapping(List<Entry> entries, Origin origin) implements Value {}

    record Entry(String key, Value value, Origin origin) {}
}
