package example;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DSYNC;

import dev.bulkhead.plugin.Outlet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes a line for each row: its table, what happened to it, and its values as JSON. */
record Diary(Path file) implements Outlet {

    /** A line is on the disk once it is appended, and stays there. */
    @Override
    public boolean takesAtOnce() {
        return true;
    }

    @Override
    public Feed feed(Table table) {
        return () -> changes -> append(changes.stream()
                .map(change -> table.target() + " " + change.operation() + " "
                        + change.row().toJson())
                .toList());
    }

    /** Several workers send at once. */
    private synchronized void append(List<String> lines) throws IOException {
        Files.write(file, lines, CREATE, APPEND, DSYNC);
    }
}
