package dev.bulkhead.connector.mysql.log;

import dev.bulkhead.connector.mysql.binlog.BinlogStatus;
import dev.bulkhead.connector.mysql.catalog.CatalogColumn;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Warnings;
import java.util.List;
import java.util.regex.Pattern;

/** Warns of what the binary log will not tell about tables that can be followed. */
record Omissions(ServerFacts facts, Warnings warnings) {

    /** MariaDB allows these in a virtual column. */
    private static final Pattern UNSTEADY = Pattern.compile(
            "(?i)\\b((current_timestamp|curdate|curtime|sysdate|utc_\\w+|rand|uuid\\w*|sys_guid)\\(|unix_timestamp\\(\\))");

    void ofFilter(BinlogStatus.Head head) {
        if (!head.only().isEmpty() || !head.ignored().isEmpty()) {
            warnings.warn("The binlog is filtered by database. It omits a TRUNCATE or ALTER of any table that a session"
                    + " runs while its default database is filtered out; resync the table after one.");
        }
    }

    void ofCascades(TablePath table, boolean recopies) {
        warnings.warn(
                table,
                "The binlog omits what foreign keys do ON DELETE and ON UPDATE. "
                        + (recopies
                                ? "The table is copied afresh after each change that may cascade to it, unless"
                                        + " source.recopy_on_cascade is false."
                                : "Rows that a cascade changes stay as they were in the target, until resync or"
                                        + " verify --repair."));
    }

    void ofTable(CatalogTable table, TableSchema selected, List<String> identity) {
        for (CatalogColumn column : table.columns()) {
            if (UNSTEADY.matcher(column.formula()).find()
                    && selected.column(column.name()).isPresent()) {
                warnings.warn(
                        table.path(),
                        "Column " + column.name() + " changes without a write, which the binlog does not show. A target"
                                + " that does not compute it keeps the value of the row's last change.");
            }
        }
        if (identity.isEmpty() && !table.isTransactional()) {
            warnings.warn(
                    table.path(),
                    "It has neither a key nor snapshots, so its writers wait while it is copied. That takes the"
                            + " privilege LOCK TABLES.");
        } else if (identity.isEmpty() && !facts.mariaDb()) {
            warnings.warn(
                    table.path(),
                    "It has no key, so on a busy server its copy starts under a short lock on it. That takes the"
                            + " privilege LOCK TABLES.");
        }
    }
}
