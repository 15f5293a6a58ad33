/** The bytes of the binary log's row events, read into the text that a query would give. */
package dev.bulkhead.connector.mysql.binlog.rows;
