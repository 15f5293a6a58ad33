/**
 * What the SQL databases' connectors share. This package serves both ends: connections, names, filters, checksums and
 * remedies. For a sink, a connector implements {@code dialect} and hands it to {@code sink}.
 */
package dev.bulkhead.connector.sql;
