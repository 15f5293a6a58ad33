package dev.bulkhead.assist.provider;

import dev.bulkhead.option.ScalarType;
import java.util.Map;
import java.util.Optional;

/** An environment, in which a blank variable counts as unset. */
record Variables(Map<String, String> environment) {
    /** Says what is wrong and what to do. It quotes no value, since a key may have gone into the wrong variable. */
    static final class Wrong extends RuntimeException {
        private static final long serialVersionUID = 1;

        Wrong(String problem) {
            super(problem);
        }
    }

    boolean has(String name) {
        return !environment.getOrDefault(name, "").isBlank();
    }

    <T> Optional<T> find(String name, ScalarType<T> type) {
        try {
            return has(name)
                    ? Optional.of(type.parse(environment.getOrDefault(name, "").strip()))
                    : Optional.empty();
        } catch (IllegalArgumentException e) {
            throw new Wrong(name + " " + e.getMessage() + ".");
        }
    }

    boolean isTrue(String name) {
        return find(name, new ScalarType.Flag()).orElse(false);
    }

    @Override
    public String toString() {
        return "the environment";
    }
}
