/** What {@code information_schema} says of tables and types, and how each type's values are spelled and compared. */
package dev.bulkhead.connector.mysql.catalog;
