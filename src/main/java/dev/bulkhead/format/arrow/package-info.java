/** Shows batches as Arrow's vectors, and writes them to files. */
package dev.bulkhead.format.arrow;
