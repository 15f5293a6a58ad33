package dev.bulkhead.job;

import java.nio.file.Path;

/** A job's name, and where its own files are. */
public record JobHome(String name, Path stateDir) {

    /** A path as users type it, perhaps starting at their home. */
    public static Path path(String typed) {
        return Path.of(typed.startsWith("~/") ? System.getProperty("user.home") + typed.substring(1) : typed);
    }
}
