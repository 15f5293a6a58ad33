package dev.bulkhead.connector.iceberg;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.iceberg.store.StoreIO;
import dev.bulkhead.option.Options;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;

/** Connects to the catalogs that Iceberg's library brings. */
final class Catalogs {
    private static final String PATIENCE_MILLIS = "30000";

    /** A new catalog gets two tables and a column. At each step, a process may find that another has just been quicker. */
    private static final int SET_UP_STEPS = 3;

    private Catalogs() {}

    /** In SQLite, which other processes can read meanwhile, also those that are not Java's. */
    static JdbcCatalog local(Path file, String root, StoreIO io) {
        StoreIO.unchecked(() -> Files.createDirectories(requireNonNull(file.getParent())));
        Map<String, String> properties = Map.of(
                CatalogProperties.URI,
                "jdbc:sqlite:" + file.toUri(),
                CatalogProperties.WAREHOUSE_LOCATION,
                root,
                "jdbc.schema-version",
                "V1",
                "jdbc.busy_timeout",
                PATIENCE_MILLIS);
        JdbcCatalog catalog = new JdbcCatalog(any -> io, null, true);
        for (int tries = 1; ; tries++) {
            try {
                catalog.initialize(Warehouse.CATALOG_NAME, properties);
                return catalog;
            } catch (UncheckedSQLException raced) {
                if (tries > SET_UP_STEPS) {
                    throw raced;
                }
            }
        }
    }

    static RESTSessionCatalog rest(Options options, StoreIO io) {
        Map<String, String> properties = new HashMap<>();
        properties.put("rest.client.connection-timeout-ms", PATIENCE_MILLIS);
        properties.put("rest.client.socket-timeout-ms", PATIENCE_MILLIS);
        properties.put("rest.client.max-retries", "1");
        properties.put("rest-metrics-reporting-enabled", "false");
        properties.putAll(options.find(IcebergOptions.CATALOG_PROPERTIES).orElse(Map.of()));
        properties.put(CatalogProperties.URI, options.get(IcebergOptions.CATALOG_URI));
        options.find(IcebergOptions.WAREHOUSE)
                .ifPresent(name -> properties.put(CatalogProperties.WAREHOUSE_LOCATION, name));
        options.find(IcebergOptions.TOKEN).ifPresent(token -> properties.put("token", token));
        options.find(IcebergOptions.CREDENTIAL).ifPresent(credential -> properties.put("credential", credential));
        RESTSessionCatalog catalog = new RESTSessionCatalog(
                config -> HTTPClient.builder(config)
                        .uri(config.get(CatalogProperties.URI))
                        .withHeaders(RESTUtil.configHeaders(config))
                        .build(),
                (session, config) -> io);
        catalog.initialize(Warehouse.CATALOG_NAME, properties);
        return catalog;
    }
}
