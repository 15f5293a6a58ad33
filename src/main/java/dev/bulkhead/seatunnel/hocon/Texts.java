package dev.bulkhead.seatunnel.hocon;

import java.io.IOException;
import java.nio.file.Path;

/** Reads a file that another includes. An exception's message can follow the file's name. */
public interface Texts {

    String read(Path file) throws IOException;
}
