/** Follows tables: deals pgoutput's messages to them, decodes their changes, and traces their structures. */
package dev.bulkhead.connector.postgres.log;
