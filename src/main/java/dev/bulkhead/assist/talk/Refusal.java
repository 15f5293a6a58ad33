package dev.bulkhead.assist.talk;

/** What the user asked for cannot be done. The message says why and what to do, and the conversation goes on. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Refusal(String message) {
        super(message);
    }
}
