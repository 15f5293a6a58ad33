package dev.bulkhead.job;

import java.util.List;

/**
 * What a job reads.
 *
 * @param tables empty for every user table
 * @param chunkBytes the size of the parts in which a large table is copied
 */
public record SourceSpec(EndSpec end, List<TableEntry> tables, List<TablePattern> exclude, long chunkBytes) {}
