/** Decides which tables can be followed, and keeps the job's publication to them. */
package dev.bulkhead.connector.postgres.log.publication;
