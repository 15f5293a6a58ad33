/**
 * MySQL and MariaDB, as a source and as a sink, through MariaDB's driver.
 *
 * <p>Each package uses only those before it: {@code server}, {@code catalog}, {@code binlog}, {@code source}, {@code
 * log}, {@code sink}. The PostgreSQL connector is laid out in the same way.
 */
package dev.bulkhead.connector.mysql;
