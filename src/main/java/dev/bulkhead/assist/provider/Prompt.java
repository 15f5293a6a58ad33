package dev.bulkhead.assist.provider;

import java.util.List;

/**
 * All that a model is told.
 *
 * @param turns oldest first; the last is the user's
 */
public record Prompt(String system, List<Turn> turns) {
    public Prompt {
        turns = List.copyOf(turns);
    }

    public static Prompt of(String system, String question) {
        return new Prompt(system, List.of(Turn.user(question)));
    }
}
