package dev.bulkhead.assist.talk;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Where the user's lines come from. */
public interface Keyboard extends Closeable {
    /** Of a message, in characters. */
    int MAX_LENGTH = 64_000;

    sealed interface Input {}

    /** It holds line breaks if it was pasted. Of one past {@link #MAX_LENGTH}, only a bit more than that may be left. */
    record Line(String text) implements Input {}

    enum Key implements Input {
        /** Ctrl-C, which gives up what has been typed. */
        CANCEL,
        /** Ctrl-D, or the end of a pipe. */
        END
    }

    /** An input that breaks has ended. */
    Input read(String prompt);

    /** Replaces what the arrow keys bring back. Nothing that is read joins it by itself. */
    default void offer(List<String> history) {}

    /** What Ctrl-C does while no line is being read, where it can be told from a signal to end the process. */
    default void onInterrupt(Runnable action) {}

    /** Any thread may call it, to give the terminal back as it was. */
    @Override
    default void close() throws IOException {}
}
