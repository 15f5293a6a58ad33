package dev.bulkhead.soak;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Where the job writes, as the soak breaks it and reads it back. */
interface Sink extends Crashable, AutoCloseable {
    /** Ends one table's fault. */
    interface Remedy {
        void apply();
    }

    /** The value of the job's key {@code sink}. */
    String settings();

    Link link();

    /** Empty if there is no such table. */
    Optional<Contents> read(String table);

    /** The tables that it has besides these and the job's journal. A sink that cannot list its tables knows of none. */
    default List<String> strays(Set<String> expected) {
        return List.of();
    }

    /** The text in which the job has last recorded its place in the source's log, perhaps among more. */
    String position();

    /** Takes away the job's right to change the table, at least by deletions. */
    Remedy revoke(String table);

    /** Has the source get a row with this mark, which the target cannot take. */
    Remedy constrain(String table, long mark, Database source);

    Remedy lock(String table);

    /** Leaves what it holds in a folder, once nothing writes to it. */
    void keepIn(Path folder);

    @Override
    void close();
}
