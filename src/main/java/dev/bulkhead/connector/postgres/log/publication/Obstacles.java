package dev.bulkhead.connector.postgres.log.publication;

import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Finds the settings and privileges that streaming lacks, and says how they are mended where the server is hosted. */
public final class Obstacles {
    private static final String FACTS = """
            SELECT current_setting('wal_level') AS level, pg_is_in_recovery() AS standby,
                   current_setting('max_wal_senders')::int AS senders, current_setting('max_replication_slots')::int AS slots,
                   (SELECT count(*) FROM pg_replication_slots WHERE slot_name <> '%s') AS taken,
                   rolsuper OR rolreplication OR EXISTS (SELECT FROM pg_roles r WHERE r.rolname = 'rds_replication'
                                                         AND pg_has_role(r.oid, 'MEMBER')) AS replicates,
                   has_database_privilege(current_database(), 'CREATE') AS creates,
                   quote_ident(rolname) AS role, quote_ident(current_database()) AS database
            FROM pg_roles WHERE rolname = current_user""";

    private static final String HOST = """
            SELECT CASE WHEN to_regrole('rds_superuser') IS NOT NULL THEN 'RDS'
                        WHEN to_regrole('cloudsqlsuperuser') IS NOT NULL THEN 'CLOUD_SQL' ELSE 'OWN' END""";

    private enum Host {
        OWN,
        RDS,
        CLOUD_SQL;

        static Host of(Connection connection) throws SQLException {
            return valueOf(Sql.strings(connection, HOST).get(0));
        }

        String set(String setting, Object value) {
            return switch (this) {
                case OWN -> "Run ALTER SYSTEM SET " + setting + " = " + value + ", and restart the server";
                case RDS ->
                    "Set " + setting + " to " + value
                            + " in the parameter group (on Aurora, the cluster's), and reboot the instance";
                case CLOUD_SQL -> "Set the database flag " + setting + " to " + value + ", which restarts the instance";
            };
        }

        String enableDecoding() {
            return switch (this) {
                case OWN -> set("wal_level", "logical");
                case RDS -> set("rds.logical_replication", 1);
                case CLOUD_SQL -> set("cloudsql.logical_decoding", "on");
            };
        }

        String allow(String role) {
            return this == RDS ? "Run GRANT rds_replication TO " + role : "Run ALTER ROLE " + role + " REPLICATION";
        }
    }

    private Obstacles() {}

    public static List<Refusal> find(Connection connection, String name) throws SQLException {
        Publication publication = Publication.options(connection, name);
        Host host = Host.of(connection);
        List<Refusal> found = new ArrayList<>();
        Sql.query(connection, FACTS.formatted(name), row -> {
            String role = row.getString("role");
            if (row.getBoolean("standby")) {
                // It may be about to be promoted.
                found.add(new Refusal(
                        Scope.SHARED,
                        "the source is a standby, which cannot tell which transactions are writing to a table",
                        "Stream from the primary, or promote the standby"));
            }
            if (!row.getString("level").equals("logical")) {
                found.add(fatal(
                        "the source's wal_level is " + row.getString("level") + ", not logical",
                        host.enableDecoding()));
            }
            if (row.getInt("senders") == 0) {
                found.add(fatal("the source's max_wal_senders is 0", host.set("max_wal_senders", 10)));
            }
            int slots = row.getInt("slots");
            if (row.getInt("taken") >= slots) {
                found.add(fatal(
                        "the source has no replication slot to spare: its max_replication_slots is " + slots,
                        host.set("max_replication_slots", slots + 10)));
            }
            if (!row.getBoolean("replicates")) {
                found.add(fatal("the user " + role + " may not read the source's log", host.allow(role)));
            }
            if (!publication.exists() && !row.getBoolean("creates")) {
                found.add(fatal(
                        "the user " + role + " may not create the publication " + name,
                        "Run GRANT CREATE ON DATABASE " + row.getString("database") + " TO " + role
                                + ", or have an administrator run CREATE PUBLICATION " + name
                                + " FOR TABLE with the job's tables"));
            }
        });
        publication.obstacle().ifPresent(found::add);
        return found;
    }

    /** Gives a replication connection that was refused for want of senders the remedy that fits. */
    public static Refusal explain(Connection connection, Refusal login) throws SQLException {
        String message = String.valueOf(login.getMessage());
        if (!message.contains("max_wal_senders")) {
            return login;
        }
        int senders =
                Integer.parseInt(Sql.strings(connection, "SHOW max_wal_senders").get(0));
        return new Refusal(login.scope(), message, Host.of(connection).set("max_wal_senders", senders + 10));
    }

    private static Refusal fatal(String message, String hint) {
        return new Refusal(Scope.FATAL, message, hint);
    }
}
