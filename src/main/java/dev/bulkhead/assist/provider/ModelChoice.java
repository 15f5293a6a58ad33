package dev.bulkhead.assist.provider;

import java.util.Map;
import java.util.function.Consumer;

/** The model that an environment names. Choosing connects to nothing, and loads no provider's library. */
public sealed interface ModelChoice {
    static ModelChoice from(Map<String, String> environment) {
        return from(environment, notice -> {});
    }

    /** The model tells {@code notices} a line before each pause between two tries. */
    static ModelChoice from(Map<String, String> environment, Consumer<String> notices) {
        return new ModelVariables(environment).choose(notices);
    }

    /** The name, which is to be shown, also says where the model is. */
    record Chosen(String name, LanguageModel model) implements ModelChoice {}

    /** The advice is some lines on how to set a key. */
    record None(String advice) implements ModelChoice {}

    /** The problem says what is wrong with the variables, and what to do. */
    record Invalid(String problem) implements ModelChoice {}
}
