/** Follows tables: gathers the binary log's events into transactions, and decodes each table's changes. */
package dev.bulkhead.connector.mysql.log;
