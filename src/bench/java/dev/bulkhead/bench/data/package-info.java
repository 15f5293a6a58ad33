/** The benchmark's tables, and the digests by which a copy is checked. */
package dev.bulkhead.bench.data;
