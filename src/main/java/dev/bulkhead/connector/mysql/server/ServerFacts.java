package dev.bulkhead.connector.mysql.server;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.End;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.mariadb.jdbc.Configuration;

/** What a server said about itself when it was first reached. */
public final class ServerFacts {
    private static final String VARIABLES = """
            SHOW VARIABLES WHERE Variable_name IN ('version', 'hostname', 'port', 'datadir', 'server_uuid',
              'server_uid', 'max_connections', 'max_user_connections', 'max_allowed_packet', 'max_error_count',
              'local_infile', 'lower_case_table_names', 'sql_mode', 'log_bin', 'binlog_format', 'log_slave_updates',
              'gtid_slave_pos', 'gtid_mode', 'wsrep_on', 'explicit_defaults_for_timestamp', 'transaction_isolation',
              'innodb_autoinc_lock_mode', 'innodb_native_foreign_keys', 'binlog_order_commits',
              'show_gipk_in_create_table_and_information_schema')""";

    private static final String USAGE = """
            SELECT COALESCE(DATABASE(), ''), COUNT(*) FROM information_schema.processlist
            WHERE user = SUBSTRING_INDEX(USER(), '@', 1)""";

    private final Map<String, String> variables = new HashMap<>();
    private String database = "";
    private String address = "";
    private int ownConnections;
    private boolean driverSendsFiles;

    private ServerFacts() {}

    public static ServerFacts read(Connection connection) throws SQLException {
        ServerFacts facts = new ServerFacts();
        Sql.execute(connection, "SET sql_select_limit = 18446744073709551615");
        for (String query : List.of(VARIABLES, "SHOW GLOBAL STATUS LIKE 'Threads_connected'")) {
            Sql.query(connection, query, row -> facts.variables.put(row.getString(1), row.getString(2)));
        }
        Sql.query(connection, USAGE, row -> {
            facts.database = Objects.requireNonNullElse(row.getString(1), "");
            facts.ownConnections = row.getInt(2);
        });
        Configuration driver = connection
                .unwrap(org.mariadb.jdbc.Connection.class)
                .getContext()
                .getConf();
        facts.driverSendsFiles = driver.allowLocalInfile();
        facts.address = driver.addresses().stream()
                .map(host -> host.host + ":" + host.port)
                .collect(joining(","));
        return facts;
    }

    /** The variable's value; empty if this server has no such variable. */
    public String variable(String name) {
        return Objects.requireNonNullElse(variables.get(name), "");
    }

    /** A Galera cluster refuses them. */
    public boolean hasNamedLocks() {
        return !isOn("wsrep_on");
    }

    public boolean isOn(String name) {
        return variable(name).equals("ON");
    }

    public int number(String name) {
        return variable(name).isEmpty() ? 0 : Integer.parseInt(variable(name));
    }

    public boolean mariaDb() {
        return variable("version").contains("MariaDB");
    }

    /** The database that the URL names, or empty. */
    public String database() {
        return database;
    }

    public boolean loadsData() {
        return driverSendsFiles && isOn("local_infile");
    }

    /** The path in the spelling by which this server tells tables apart. */
    public TablePath fold(TablePath path) {
        return number("lower_case_table_names") == 0
                ? path
                : new TablePath(
                        path.schema().toLowerCase(Locale.ROOT), path.table().toLowerCase(Locale.ROOT));
    }

    /** In seconds. */
    public int shortestLockWait() {
        return mariaDb() ? 0 : 1;
    }

    /** The assignment that sets a session's isolation level. */
    String isolation(String level) {
        return (variables.containsKey("transaction_isolation") ? "transaction_isolation" : "tx_isolation") + " = '"
                + level + "'";
    }

    public End.Server server() {
        String instance = Stream.of("hostname", "port", "datadir", "server_uuid", "server_uid")
                .map(this::variable)
                .collect(joining("|", "mysql|", ""));
        int free = number("max_connections") - number("Threads_connected");
        if (number("max_user_connections") > 0) {
            free = Math.min(free, number("max_user_connections") - ownConnections);
        }
        // A container gets a new host name, and MariaDB has no id that lasts, so the address counts as well.
        Set<String> lineage = Set.of(instance + "|" + database, "mysql at " + address + "|" + database);
        return new End.Server(instance, Set.of(instance), lineage, "", database, Math.max(0, free));
    }
}
