/** Copies tables: the shared snapshot, chunks, and their readers, which pass on the bytes of a {@code COPY}. */
package dev.bulkhead.connector.postgres.source;
