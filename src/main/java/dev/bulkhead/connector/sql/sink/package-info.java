/**
 * An exactly-once sink for any dialect: the journal and its fence, save modes, loads, changes and schema changes. Rows
 * and their progress commit in one transaction.
 */
package dev.bulkhead.connector.sql.sink;
