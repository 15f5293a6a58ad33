/** Rows as Iceberg holds them, and the data files that they are written to and read from. */
package dev.bulkhead.connector.iceberg.data;
