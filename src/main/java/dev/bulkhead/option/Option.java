package dev.bulkhead.option;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key that users may set.
 *
 * @param key dotted, and relative to the place where its rules are used
 * @param defaultValue in the words that a user would type
 * @param secret whether its value may hold a secret, and so is never shown
 * @param placeholders names that stay in its text as <code>${name}</code>, to be filled in later
 */
public record Option<T>(
        String key,
        ValueType<T> type,
        @Nullable String defaultValue,
        String description,
        boolean secret,
        List<String> placeholders) {

    /** An option without a default. */
    public static <T> Option<T> of(String key, ValueType<T> type, String description) {
        return new Option<>(key, type, null, description, false, List.of());
    }

    public static Option<Boolean> flag(String key, boolean defaultValue, String description) {
        return of(key, new ScalarType.Flag(), description).orElse(Boolean.toString(defaultValue));
    }

    public static Option<String> text(String key, String description) {
        return of(key, ScalarType.Text.NOT_BLANK, description);
    }

    public static <E extends Enum<E>> Option<E> choice(String key, Class<E> values, String description) {
        return of(key, new ScalarType.Choice<>(values), description);
    }

    public Option<T> orElse(String value) {
        return new Option<>(key, type, value, description, secret, placeholders);
    }

    public Option<T> asSecret() {
        return new Option<>(key, type, defaultValue, description, true, placeholders);
    }

    public Option<T> withPlaceholders(String... names) {
        return new Option<>(key, type, defaultValue, description, secret, List.of(names));
    }

    /** The same option as a key of the section. */
    public Option<T> under(String section) {
        return new Option<>(section + "." + key, type, defaultValue, description, secret, placeholders);
    }
}
