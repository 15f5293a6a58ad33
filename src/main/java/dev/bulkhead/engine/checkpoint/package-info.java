/**
 * Barriers and acknowledgements, which {@code routes/checkpoint.yaml} gathers. A barrier concerns only the tables that have done
 * something since the one before. A table acknowledges after each batch, and whenever it leaves a step. So a stuck table holds up one
 * checkpoint, and the later ones pass it by.
 */
package dev.bulkhead.engine.checkpoint;
