/**
 * Reads the statements in the binary log, and works out a table's definition after an {@code ALTER TABLE}. The catalog
 * cannot be asked, since it may be further on than the log.
 */
package dev.bulkhead.connector.mysql.log.ddl;
