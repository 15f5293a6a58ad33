package dev.bulkhead.routing.report;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import javax.sql.DataSource;
import org.apache.camel.component.jdbc.ConnectionStrategy;
import org.jspecify.annotations.Nullable;

/** Spares camel-jdbc a login for each statement, by keeping the connection that it closes after each. */
final class OneConnection implements ConnectionStrategy {

    private @Nullable Connection connection;

    @Override
    public Connection getConnection(DataSource source) throws SQLException {
        Connection open = connection == null ? source.getConnection() : connection;
        connection = open;
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals("close") ? null : method.invoke(open, arguments);
                    } catch (InvocationTargetException thrown) {
                        throw Objects.requireNonNullElse(thrown.getCause(), thrown);
                    }
                });
    }

    @Override
    public boolean isConnectionTransactional(Connection open, DataSource source) {
        return false;
    }

    void close() {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException alreadyBroken) {
            // Each statement has committed by itself.
        } finally {
            connection = null;
        }
    }
}
