/** The binary log as a protocol: a replica's connection, events, positions and GTIDs. It decodes no rows. */
package dev.bulkhead.connector.mysql.binlog;
