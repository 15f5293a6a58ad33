/**
 * PostgreSQL, as a source and as a sink.
 *
 * <p>Each package uses only those before it: {@code server}, {@code catalog}, {@code wal}, {@code source}, {@code
 * log}, {@code sink}. The MySQL connector is laid out in the same way.
 */
package dev.bulkhead.connector.postgres;
