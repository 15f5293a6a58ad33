package dev.bulkhead.job;

import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Connector;

/** The database table that also gets each run's summary. {@code table} is a plain or schema-qualified identifier. */
public record SummarySpec(Connector connector, Address address, String table) {}
