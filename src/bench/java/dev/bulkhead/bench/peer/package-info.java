/** The programs of our own that Bulkhead is timed beside. */
package dev.bulkhead.bench.peer;
