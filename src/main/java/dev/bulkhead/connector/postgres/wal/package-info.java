/**
 * The write-ahead log as a protocol: a replication connection, its slot, positions and timelines. It decodes no rows.
 */
package dev.bulkhead.connector.postgres.wal;
