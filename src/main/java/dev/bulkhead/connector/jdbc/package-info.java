/**
 * H2, and any other database with a JDBC driver. The two connectors share their reading, writing and DDL; a
 * {@link dev.bulkhead.connector.jdbc.vendor.Vendor} holds what differs.
 */
package dev.bulkhead.connector.jdbc;
