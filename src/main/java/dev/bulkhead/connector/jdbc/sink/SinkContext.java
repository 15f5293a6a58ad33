package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.jdbc.vendor.Catalog;
import dev.bulkhead.connector.jdbc.vendor.Vendor;
import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** What the tables of one sink share. */
final class SinkContext {
    private final Vendor vendor;
    private final Catalog catalog;
    private final Warnings warnings;
    private final Ddl ddl;
    private final LiftedKeys lifted;
    private final SharedTargets shared;
    private volatile boolean followed;

    SinkContext(Vendor vendor, Catalog catalog, Warnings warnings, boolean mayLiftKeys) {
        this.vendor = vendor;
        this.catalog = catalog;
        this.warnings = warnings;
        this.ddl = new Ddl(catalog, vendor.isH2());
        this.shared = new SharedTargets(ddl, catalog.names());
        this.lifted = new LiftedKeys(vendor, catalog, ddl, warnings, mayLiftKeys);
    }

    Vendor vendor() {
        return vendor;
    }

    Catalog catalog() {
        return catalog;
    }

    Identifiers names() {
        return catalog.names();
    }

    Warnings warnings() {
        return warnings;
    }

    Ddl ddl() {
        return ddl;
    }

    SharedTargets shared() {
        return shared;
    }

    LiftedKeys lifted() {
        return lifted;
    }

    List<Column> columns(Connection connection, TablePath table) throws SQLException {
        return vendor.columns(connection, catalog, table);
    }

    void expectChanges() {
        followed = true;
        lifted.expectChanges();
    }

    boolean isFollowed() {
        return followed;
    }
}
