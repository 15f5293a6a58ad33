package dev.bulkhead.soak;

import dev.bulkhead.model.Remedy;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A PostgreSQL or MySQL database, in which the job has a user of its own. */
final class DatabaseSink implements Sink {
    private final Database database;
    private final Link link;

    DatabaseSink(Dialect dialect, List<SourceTable> tables) {
        database = Database.start(dialect);
        link = new Link(database.server().port(), DatabaseSink::commitsOfChanges);
        String name = database.data().name();
        if (dialect == Dialect.POSTGRES) {
            database.insist(
                    "CREATE USER app; ALTER DATABASE " + name + " OWNER TO app; GRANT ALL ON SCHEMA public TO app");
        } else {
            // What is granted on a whole database cannot be revoked for one table.
            database.insist("CREATE USER " + Database.JOB_ACCOUNT
                    + "; GRANT SELECT, INSERT, UPDATE, CREATE, DROP, ALTER, INDEX, REFERENCES, CREATE TEMPORARY TABLES ON "
                    + name + ".* TO " + Database.JOB_ACCOUNT + "; "
                    + Stream.concat(
                                    Stream.of("_bulkhead_journal"),
                                    tables.stream().map(SourceTable::name))
                            .map(this::grant)
                            .collect(Collectors.joining("; ")));
        }
    }

    /** The commit that follows a table's bookmark. */
    private static Link.Protocol commitsOfChanges() {
        AtomicBoolean noted = new AtomicBoolean();
        return request -> {
            noted.compareAndSet(false, request.contains("bookmark"));
            return request.contains("COMMIT") && noted.getAndSet(false);
        };
    }

    private String grant(String table) {
        return database.dialect()
                .pick(
                        "GRANT ALL ON " + table + " TO app",
                        "GRANT CREATE, DELETE ON " + table + " TO " + Database.JOB_ACCOUNT);
    }

    @Override
    public String settings() {
        return "{url: '" + database.urlThrough(link) + "', user: app}";
    }

    @Override
    public Link link() {
        return link;
    }

    @Override
    public Optional<Contents> read(String table) {
        return database.read(table);
    }

    @Override
    public List<String> strays(Set<String> expected) {
        return database.tables().stream()
                .filter(table -> !expected.contains(table) && !table.equals("_bulkhead_journal"))
                .toList();
    }

    @Override
    public String position() {
        return String.join(
                "\n",
                database.data()
                        .rows("SELECT body FROM " + database.dialect().pick("_bulkhead.", "")
                                + "_bulkhead_journal WHERE kind = 'stream'"));
    }

    @Override
    public Remedy revoke(String table) {
        database.insist(database.dialect()
                .pick(
                        "REVOKE INSERT, UPDATE, DELETE ON " + table + " FROM app",
                        grant(table) + "; REVOKE DELETE ON " + table + " FROM " + Database.JOB_ACCOUNT));
        return () -> database.insist(grant(table));
    }

    @Override
    public Remedy constrain(String table, long mark, Database source) {
        String name = "refuses" + -mark;
        database.insist("ALTER TABLE " + table + " ADD CONSTRAINT " + name + " CHECK (id <> " + mark + ")");
        source.insist("INSERT INTO " + table + " (id, n) VALUES (" + mark + ", 0)");
        return () -> database.insist("ALTER TABLE " + table + " DROP CONSTRAINT " + name);
    }

    @Override
    public Remedy lock(String table) {
        return database.lock(table, List.of());
    }

    @Override
    public void crash() {
        database.crash();
    }

    @Override
    public void restart() {
        database.restart();
    }

    @Override
    public void keepIn(Path folder) {
        database.crash();
        Programs.copy(database.server().folder(), folder);
    }

    @Override
    public void close() {
        link.close();
        database.close();
    }
}
