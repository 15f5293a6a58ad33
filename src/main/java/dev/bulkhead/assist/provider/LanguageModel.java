package dev.bulkhead.assist.provider;

/** Text in, text out. It has no tools, and keeps nothing between two calls. */
@FunctionalInterface
public interface LanguageModel {
    /**
     * Waits for a whole answer, which is never blank or cut off. Faults that may pass have been tried again already.
     * To give up, interrupt the calling thread: the call then fails as {@code INTERRUPTED}, with the flag still set.
     */
    String answer(Prompt prompt) throws ModelException;
}
