/**
 * What all other packages talk about: table paths, structures, types, rows, statuses and failures.
 *
 * <p>Rows travel in reused batches of up to 2 MB. Every connector reads and writes one text encoding, that of PostgreSQL's {@code COPY},
 * and {@link dev.bulkhead.model.Kind} says how each type is spelled in it. Two ends of one kind may agree on an encoding of their own.
 * A sink sends each batch as one statement, so a refused row is still at hand and can be named. Values are parsed only for a column
 * whose target type could change them.
 */
package dev.bulkhead.model;
