/**
 * Pairs a source's columns with a target's, and refuses the values that the target's types would change. Values are
 * parsed only for a column whose type could change them.
 */
package dev.bulkhead.connector.sql.fit;
