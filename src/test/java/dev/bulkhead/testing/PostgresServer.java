package dev.bulkhead.testing;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** A PostgreSQL server that trusts every login. Its superuser is {@code admin}. */
public final class PostgresServer extends TestServer {

    private static PostgresServer shared;

    private final Path programs = programs();
    private final List<String> settings = new ArrayList<>(List.of(
            "port=" + port(),
            "listen_addresses=127.0.0.1",
            "unix_socket_directories=",
            "fsync=off",
            "shared_buffers=64MB",
            "max_locks_per_transaction=256",
            "timezone=UTC"));

    private PostgresServer() {}

    /** The one server of this JVM, for tests that neither stop nor reconfigure it. */
    public static synchronized PostgresServer shared() {
        if (shared == null) {
            shared = start(new String[0]);
        }
        return shared;
    }

    static synchronized void clearShared() {
        if (shared != null) {
            TestDatabase system = shared.system();
            system.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname ~ '^db[0-9]+$'");
            system.rows("SELECT datname FROM pg_database WHERE datname ~ '^db[0-9]+$'")
                    .forEach(name -> system.execute("DROP DATABASE " + name));
        }
    }

    /** A server of the caller's own, with settings such as {@code max_connections=10}. */
    public static PostgresServer start(String... settings) {
        return new PostgresServer().initialise(List.of(settings));
    }

    public static PostgresServer startWithTls() {
        PostgresServer server = new PostgresServer();
        server.home.createCertificate();
        return server.initialise(
                List.of("ssl=on", "ssl_cert_file=" + server.certificate(), "ssl_key_file=" + server.home.key()));
    }

    /** A hot standby that starts from this server's present state, and follows it. */
    public PostgresServer replica() {
        PostgresServer replica = new PostgresServer();
        replica.home.run(List.of(
                program("pg_basebackup"),
                "--pgdata=data",
                "--host=127.0.0.1",
                "--port=" + port(),
                "--username=admin",
                "--write-recovery-conf",
                "--checkpoint=fast",
                "--no-sync"));
        replica.settings.addAll(0, settings);
        replica.start();
        return replica;
    }

    @Override
    public TestDatabase database(String name) {
        return new TestDatabase(
                TestDatabase.Dialect.POSTGRES, name, "jdbc:postgresql://127.0.0.1:" + port() + "/" + name, "admin");
    }

    @Override
    TestDatabase system() {
        return database("postgres");
    }

    @Override
    List<String> command() {
        List<String> command = new ArrayList<>(List.of(program("postgres"), "-D", "data"));
        settings.forEach(setting -> command.addAll(List.of("-c", setting)));
        return command;
    }

    @Override
    void halt(Process server) {
        home.run(List.of(program("pg_ctl"), "stop", "--pgdata=data", "--mode=immediate", "--no-wait"));
    }

    private PostgresServer initialise(List<String> own) {
        home.run(List.of(
                program("initdb"),
                "--pgdata=data",
                "--username=admin",
                "--auth=trust",
                "--encoding=UTF8",
                "--locale=C.UTF-8",
                "--no-sync"));
        settings.addAll(own);
        start();
        return this;
    }

    private String program(String name) {
        return programs.resolve(name).toString();
    }

    private static Path programs() {
        File[] versions = new File("/usr/lib/postgresql").listFiles();
        List<Path> newestFirst = Arrays.stream(versions == null ? new File[0] : versions)
                .sorted(Comparator.reverseOrder())
                .map(version -> version.toPath().resolve("bin"))
                .toList();
        Path initdb = ServerFolder.find("initdb", "BULKHEAD_PG_BIN", newestFirst);
        return Unchecked.get(() -> initdb.toRealPath().getParent());
    }
}
