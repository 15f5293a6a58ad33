/** The dialect of the SQL sink, in standard SQL and prepared statements. */
package dev.bulkhead.connector.jdbc.sink;
