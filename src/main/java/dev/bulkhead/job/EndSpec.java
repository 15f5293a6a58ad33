package dev.bulkhead.job;

import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Connector;
import java.util.OptionalInt;

/** How to reach one end of a job. {@code options} holds the values of its connector's own keys. */
public record EndSpec(Connector connector, Address address, Options options, OptionalInt maxConnections) {}
