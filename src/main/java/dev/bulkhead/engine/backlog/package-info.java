/**
 * A table's parked changes, in files. A cluster keeps them in a compacted topic, of which the files are a cache.
 */
package dev.bulkhead.engine.backlog;
