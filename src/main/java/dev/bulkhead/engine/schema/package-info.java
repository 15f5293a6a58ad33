/**
 * Schema changes. A table's next structure is recorded first, with the changes that its target is owed. Those are then made
 * one at a time, before any further row, and each may be repeated.
 *
 * <p>The {@code shaping} note commits with a table's copy, and with the bookmark at a schema change. It has the structure by which the
 * table's changes are decoded, what its target is owed, and its history. Under transforms it keeps the source's own structure too.
 */
package dev.bulkhead.engine.schema;
