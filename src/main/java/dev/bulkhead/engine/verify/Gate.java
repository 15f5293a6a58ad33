package dev.bulkhead.engine.verify;

import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Warnings;
import java.util.Optional;

/** Passes warnings on while it is open. What connectors say of loading a target is not true of reading it. */
final class Gate implements Warnings {

    private volatile Optional<Warnings> next = Optional.empty();

    void open(Warnings warnings) {
        next = Optional.of(warnings);
    }

    void shut() {
        next = Optional.empty();
    }

    @Override
    public void warn(String message) {
        next.ifPresent(warnings -> warnings.warn(message));
    }

    @Override
    public void warn(TablePath table, String message) {
        next.ifPresent(warnings -> warnings.warn(table, message));
    }
}
