package dev.bulkhead.job;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** The values that may appear in no output. */
public final class Secrets {

    private final List<String> values;

    public Secrets(Collection<String> values) {
        this.values = values.stream()
                .filter(value -> !value.isEmpty())
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    public String redact(String text) {
        String redacted = text;
        for (String value : values) {
            redacted = redacted.replace(value, "***");
        }
        return redacted;
    }
}
