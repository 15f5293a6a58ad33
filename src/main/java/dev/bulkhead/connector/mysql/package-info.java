/** MySQL and MariaDB, as a source and as a sink, through MariaDB's driver. */
package dev.bulkhead.connector.mysql;
