package dev.bulkhead.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A MariaDB server whose {@code root} has no password. */
public final class MariaDbServer extends TestServer {

    private static MariaDbServer shared;

    private final List<String> settings = new ArrayList<>(List.of(
            "port=" + port(),
            "bind-address=127.0.0.1",
            "socket=" + folder().resolve("socket"),
            "character-set-server=utf8mb4",
            "default-time-zone=+00:00",
            "max-allowed-packet=64M",
            "innodb-flush-log-at-trx-commit=2",
            "debug-no-sync"));

    private MariaDbServer() {}

    /** The one server of this JVM, for tests that neither stop nor reconfigure it. */
    public static synchronized MariaDbServer shared() {
        if (shared == null) {
            shared = start(new String[0]);
        }
        return shared;
    }

    /** A server of the caller's own, with settings such as {@code local-infile=0}. */
    public static MariaDbServer start(String... settings) {
        return new MariaDbServer().initialise(List.of(settings));
    }

    public static MariaDbServer startWithTls() {
        MariaDbServer server = new MariaDbServer();
        server.home.createCertificate();
        return server.initialise(List.of("ssl-cert=" + server.certificate(), "ssl-key=" + server.home.key()));
    }

    @Override
    public TestDatabase database(String name) {
        return new TestDatabase(
                TestDatabase.Dialect.MARIADB, name, "jdbc:mariadb://127.0.0.1:" + port() + "/" + name, "root");
    }

    @Override
    TestDatabase system() {
        return database("mysql");
    }

    @Override
    List<String> command() {
        List<String> command = program("mariadbd");
        settings.forEach(setting -> command.add(setting.startsWith("--") ? setting : "--" + setting));
        return command;
    }

    @Override
    void halt(Process server) {
        server.destroyForcibly();
    }

    private MariaDbServer initialise(List<String> own) {
        List<String> install = program("mariadb-install-db");
        install.addAll(List.of("--skip-test-db", "--auth-root-authentication-method=normal", "--debug-no-sync"));
        home.run(install);
        settings.addAll(own);
        start();
        return this;
    }

    private List<String> program(String name) {
        Path program =
                ServerFolder.find(name, "BULKHEAD_MARIADB_BIN", List.of(Path.of("/usr/sbin"), Path.of("/usr/bin")));
        return new ArrayList<>(List.of(
                program.toString(),
                "--no-defaults",
                "--datadir=" + folder().resolve("data"),
                "--tmpdir=" + folder(),
                "--innodb-log-file-size=32M"));
    }
}
