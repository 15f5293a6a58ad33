package dev.bulkhead.option;

/** Something wrong in what a user wrote. The message names the remedy. */
public record Mistake(Origin origin, String message) {

    @Override
    public String toString() {
        return origin.label().isEmpty() ? message : origin.label() + ": " + message;
    }
}
