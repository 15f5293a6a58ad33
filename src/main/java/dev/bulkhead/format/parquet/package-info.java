/** Writes and reads Parquet files. */
package dev.bulkhead.format.parquet;
