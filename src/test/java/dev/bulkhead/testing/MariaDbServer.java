package dev.bulkhead.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A MariaDB server with a row binlog, whose {@code root} has no password. It is MySQL, with GTIDs, if {@code
 * BULKHEAD_MYSQL_BIN} names the folder of MySQL's {@code mysqld}.
 */
public final class MariaDbServer extends TestServer {

    private static MariaDbServer shared;
    private static ServerFolder pristine;

    private MariaDbServer(boolean durable) {
        super(durable);
        settings.addAll(List.of(
                "port=" + port(),
                "bind-address=127.0.0.1",
                "socket=" + folder().resolve("socket"),
                "character-set-server=utf8mb4",
                "default-time-zone=+00:00"));
        if (isMySql()) {
            settings.add("mysqlx=OFF");
        }
        if (!durable) {
            tuneForTests();
        }
    }

    private void tuneForTests() {
        settings.addAll(shortcuts());
        settings.addAll(List.of(
                "max-allowed-packet=64M",
                "innodb-flush-log-at-trx-commit=2",
                "server-id=" + port(),
                "log-bin=binlog",
                "relay-log=relay",
                "binlog-format=ROW",
                "binlog-row-metadata=FULL",
                "sync-binlog=0"));
        settings.addAll(
                isMySql() ? List.of("gtid-mode=ON", "enforce-gtid-consistency=ON") : List.of("log-slave-updates"));
    }

    /** Whether the servers of this run are MySQL rather than MariaDB. See also {@link OnMySql} and {@link OnMariaDb}. */
    public static boolean isMySql() {
        return !System.getenv().getOrDefault("BULKHEAD_MYSQL_BIN", "").isEmpty();
    }

    /** The one server of this JVM, for tests that neither stop nor reconfigure it. */
    public static synchronized MariaDbServer shared() {
        if (shared == null) {
            shared = start(new String[0]);
        }
        return shared;
    }

    /** A server of the caller's own, with settings such as {@code local-infile=0} or {@code skip-log-bin}. */
    public static MariaDbServer start(String... settings) {
        return new MariaDbServer(false).initialise(List.of(settings));
    }

    /** A server on disk and with its makers' defaults, so that it can be timed. MariaDB then has no binlog. */
    public static MariaDbServer startDurable() {
        return new MariaDbServer(true).initialise(List.of());
    }

    public static MariaDbServer startWithTls() {
        MariaDbServer server = new MariaDbServer(false);
        server.home.createCertificate();
        return server.initialise(List.of("ssl-cert=" + server.certificate(), "ssl-key=" + server.home.key()));
    }

    /** {@inheritDoc} It replays the binlog from its beginning, by GTID, and writes a binlog of its own. */
    @Override
    public MariaDbServer replica() {
        MariaDbServer replica = start("read-only");
        String follow = isMySql()
                ? "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = %s, SOURCE_USER = 'root',"
                        + " SOURCE_CONNECT_RETRY = 1, SOURCE_AUTO_POSITION = 1"
                : "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %s, MASTER_USER = 'root',"
                        + " MASTER_CONNECT_RETRY = 1, MASTER_USE_GTID = slave_pos";
        replica.system().execute(follow.replace("%s", String.valueOf(port())) + "; START REPLICA");
        replica.catchUpWith(this);
        return replica;
    }

    @Override
    public void catchUpWith(TestServer primary) {
        String wait = isMySql()
                ? "WAIT_FOR_EXECUTED_GTID_SET('" + primary.system().value("SELECT @@GLOBAL.gtid_executed")
                : "MASTER_GTID_WAIT('" + primary.system().value("SELECT @@GLOBAL.gtid_binlog_pos");
        if (!system().value("SELECT " + wait + "', 60)").equals("0")) {
            throw home.failure("The replica did not catch up");
        }
    }

    @Override
    public void promote() {
        system().execute("STOP REPLICA; RESET REPLICA ALL; SET GLOBAL read_only = 0");
        settings.remove("read-only");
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
    String creation(String database) {
        return "CREATE DATABASE " + database;
    }

    @Override
    List<String> command() {
        List<String> command = program(home, isMySql() ? "mysqld" : "mariadbd");
        settings.forEach(setting -> command.add(setting.startsWith("--") ? setting : "--" + setting));
        return command;
    }

    @Override
    void halt(Process server, boolean cleanly) {
        if (cleanly) {
            server.destroy();
        } else {
            server.destroyForcibly();
        }
    }

    private MariaDbServer initialise(List<String> own) {
        // MySQL wants to know how it spells names before it makes its dictionary.
        List<String> fixed = own.stream()
                .filter(setting -> isMySql() && setting.startsWith("lower-case-table-names"))
                .map(setting -> "--" + setting)
                .toList();
        if (fixed.isEmpty()) {
            home.run(List.of("cp", "-R", pristine().path().resolve("data").toString(), "data"));
        } else {
            install(home, fixed);
        }
        settings.addAll(own);
        start();
        return this;
    }

    /** A new installation, which is much quicker to copy than to make. */
    private static synchronized ServerFolder pristine() {
        if (pristine == null) {
            ServerFolder folder = new ServerFolder(false);
            Runtime.getRuntime().addShutdownHook(new Thread(folder::remove));
            install(folder, List.of());
            // Without this file, each copy of MySQL makes up a UUID of its own.
            folder.run(List.of("rm", "-f", "data/auto.cnf"));
            pristine = folder;
        }
        return pristine;
    }

    private static void install(ServerFolder folder, List<String> options) {
        List<String> install = program(folder, isMySql() ? "mysqld" : "mariadb-install-db");
        install.addAll(shortcuts());
        install.addAll(
                isMySql()
                        ? List.of("--initialize-insecure")
                        : List.of("--skip-test-db", "--auth-root-authentication-method=normal"));
        install.addAll(options);
        folder.run(install);
    }

    private static List<String> program(ServerFolder folder, String name) {
        String variable = isMySql() ? "BULKHEAD_MYSQL_BIN" : "BULKHEAD_MARIADB_BIN";
        Path program = ServerFolder.find(name, variable, List.of(Path.of("/usr/sbin"), Path.of("/usr/bin")));
        return new ArrayList<>(List.of(
                program.toString(),
                "--no-defaults",
                "--datadir=" + folder.path().resolve("data"),
                "--tmpdir=" + folder.path()));
    }

    /** They trade safety from a power cut for speed. */
    private static List<String> shortcuts() {
        return isMySql()
                ? List.of("--innodb-doublewrite=0", "--innodb-redo-log-capacity=32M", "--innodb-flush-method=nosync")
                : List.of("--innodb-doublewrite=0", "--innodb-log-file-size=32M", "--debug-no-sync");
    }
}
