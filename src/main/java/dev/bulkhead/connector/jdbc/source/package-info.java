/** Reads each table with one {@code SELECT}, through a cursor. */
package dev.bulkhead.connector.jdbc.source;
