package dev.bulkhead.assist.provider;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How a request says who sends it. */
sealed interface Login {
    default List<String> secrets() {
        return List.of();
    }

    /** For a local server. */
    record Anonymous() implements Login {}

    record Key(String value) implements Login {
        @Override
        public List<String> secrets() {
            return List.of(value);
        }

        @Override
        public String toString() {
            return "a key";
        }
    }

    record AwsKeys(String id, String secret, Optional<String> sessionToken) implements Login {
        @Override
        public List<String> secrets() {
            return Stream.concat(Stream.of(id, secret), sessionToken.stream()).toList();
        }

        @Override
        public String toString() {
            return "AWS keys";
        }
    }

    /** Whatever the SDK finds: a profile, or the role of the container or the machine. */
    record AwsDefault() implements Login {}
}
