package dev.bulkhead.seatunnel;

import dev.bulkhead.option.Origin;
import dev.bulkhead.option.Value;
import dev.bulkhead.seatunnel.hocon.Variables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A map of a Bulkhead job in the making. Texts are put in literally, and values as they are. */
final class Keys {

    static final String TRANSFORMS = "transforms";

    private final Origin origin;
    private final Map<String, Value> values = new LinkedHashMap<>();
    private final Map<String, List<Supplier<Value>>> lists = new LinkedHashMap<>();

    /** {@code origin} answers for the texts. */
    Keys(Origin origin) {
        this.origin = origin;
    }

    Keys put(String key, String text) {
        return put(key, literal(text));
    }

    Keys put(String key, Value value) {
        values.put(key, value);
        return this;
    }

    Keys put(String key, Optional<? extends Value> value) {
        value.ifPresent(present -> put(key, present));
        return this;
    }

    Keys putAll(Keys other) {
        values.putAll(other.values);
        other.lists.forEach((key, items) -> list(key).addAll(items));
        return this;
    }

    /** Adds to the list under a key. */
    Keys add(String key, Value item) {
        list(key).add(() -> item);
        return this;
    }

    /** Adds an entry that is made last, since later plugins have a say in it. */
    Keys addLater(String key, Supplier<Keys> item) {
        list(key).add(() -> item.get().toValue());
        return this;
    }

    Keys add(String key, Keys item) {
        return add(key, item.toValue());
    }

    Keys addAll(String key, Collection<String> texts) {
        texts.forEach(text -> add(key, literal(text)));
        return this;
    }

    boolean isEmpty() {
        return values.isEmpty() && lists.isEmpty();
    }

    Optional<String> text(String key) {
        return values.get(key) instanceof Value.Scalar scalar ? Optional.of(scalar.text()) : Optional.empty();
    }

    /** The first key, other than a list's, on which the two do not agree. */
    Optional<String> differenceFrom(Keys other) {
        return Stream.concat(values.keySet().stream(), other.values.keySet().stream())
                .filter(key -> !text(key).equals(other.text(key)))
                .findFirst();
    }

    Value.Mapping toValue() {
        List<Value.Entry> entries = new ArrayList<>();
        values.forEach((key, value) -> entries.add(new Value.Entry(key, value, value.origin())));
        lists.forEach((key, makers) -> {
            List<Value> items = makers.stream().map(Supplier::get).toList();
            Origin first = items.get(0).origin();
            entries.add(new Value.Entry(key, new Value.Sequence(items, first), first));
        });
        return new Value.Mapping(entries, origin);
    }

    private List<Supplier<Value>> list(String key) {
        return lists.computeIfAbsent(key, any -> new ArrayList<>());
    }

    private Value literal(String text) {
        return new Value.Scalar(Variables.escape(text), origin);
    }
}
