package dev.bulkhead.assist.talk;

/** What the user has said. Its text is as they typed it, secrets and all. */
public sealed interface Message {
    String text();

    /** For the model. */
    record Request(String text) implements Message {}

    /** For Bulkhead. */
    record Order(String text, Verb verb, String operand) implements Message {}
}
