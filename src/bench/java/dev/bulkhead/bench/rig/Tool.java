package dev.bulkhead.bench.rig;

import dev.bulkhead.bench.data.Address;
import dev.bulkhead.bench.data.Tables;
import dev.bulkhead.bench.peer.BatchedInserts;
import dev.bulkhead.bench.peer.CopyPipes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The programs that copy a database. */
public enum Tool {
    BULKHEAD("Bulkhead"),
    DUMP("pg_dump | psql"),
    JDBC("JDBC with batched INSERTs"),
    FLOOR("raw COPY pipes"),
    PGLOADER("pgloader");

    private final String title;

    Tool(String title) {
        this.title = title;
    }

    public List<String> command(Tables tables, Address source, Address sink) throws IOException {
        String[] pipeArguments = {
            source.jdbc(), sink.jdbc(), String.valueOf(tables.count()), String.valueOf(tables.rows())
        };
        return switch (this) {
            case BULKHEAD -> Job.batch(source, sink).command();
            case DUMP ->
                List.of(
                        "bash",
                        "-c",
                        "set -o pipefail; pg_dump " + source.uri() + " | psql -X -q -v ON_ERROR_STOP=1 " + sink.uri());
            case JDBC -> Project.java(List.of(), BatchedInserts.class, pipeArguments);
            case FLOOR ->
                Project.java(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"), CopyPipes.class, pipeArguments);
            case PGLOADER -> pgloader(source, sink);
        };
    }

    private static List<String> pgloader(Address source, Address sink) throws IOException {
        Path folder = Project.scratch();
        Path load = Files.writeString(
                folder.resolve("copy.load"),
                "LOAD DATABASE FROM " + source.uri() + " INTO " + sink.uri() + " ALTER SCHEMA '" + source.database()
                        + "' RENAME TO 'public';");
        // Its default heap can run out.
        return List.of("pgloader", "--dynamic-space-size", "8192", "--root-dir", folder + "/", load.toString());
    }

    @Override
    public String toString() {
        return title;
    }
}
