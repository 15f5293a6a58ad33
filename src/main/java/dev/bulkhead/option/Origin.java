package dev.bulkhead.option;

/**
 * Where a user wrote something.
 *
 * @param line counted from 1; 0 if it is not in a file
 * @param label such as {@code line 7} or {@code --set}; empty for something that is missing
 */
public record Origin(int line, String label) {

    public static final Origin NOWHERE = new Origin(0, "");

    public static Origin line(int line) {
        return new Origin(line, "line " + line);
    }
}
