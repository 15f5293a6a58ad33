/** Copies tables: snapshots, their place in the binary log, chunks and their readers. */
package dev.bulkhead.connector.mysql.source;
