package dev.bulkhead.job;

import dev.bulkhead.option.OptionRules;
import dev.bulkhead.plugin.Connector;
import java.util.Locale;

/** Which end of a job a connector is. */
public enum Role {
    SOURCE,
    SINK;

    public String section() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean suits(Connector connector) {
        return this == SOURCE ? connector.isSource() : connector.isSink();
    }

    /** The connector's own keys at this end, in full. */
    public OptionRules keysOf(Connector connector) {
        return (this == SOURCE ? connector.sourceOptions() : connector.sinkOptions()).under(section());
    }
}
