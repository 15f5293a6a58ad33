/** What {@code pg_catalog} says of tables and types, and how each type's values are compared. */
package dev.bulkhead.connector.postgres.catalog;
