/**
 * What a database has to supply to be a sink, starting from {@link dev.bulkhead.connector.sql.dialect.SinkDialect}.
 */
package dev.bulkhead.connector.sql.dialect;
