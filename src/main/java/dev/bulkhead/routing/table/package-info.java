/**
 * The beans of {@code routes/table.yaml} and {@code routes/checkpoint.yaml}. A table's route exists from its first unit to its last, or
 * in a streaming job until the try ends.
 */
package dev.bulkhead.routing.table;
