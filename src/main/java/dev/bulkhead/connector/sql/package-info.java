/**
 * What the SQL databases' connectors share: connections, the save modes, matching columns, and keeping values
 * unchanged. A connector adds a {@link dev.bulkhead.connector.sql.SinkDialect}.
 */
package dev.bulkhead.connector.sql;
