package dev.bulkhead.testing;

import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Drops a test class's PostgreSQL databases after it. Each takes 8 MB, and the whole suite makes about a thousand. */
public final class DatabaseReaper implements AfterAllCallback {
    @Override
    public void afterAll(ExtensionContext context) {
        PostgresServer.clearShared();
    }
}
