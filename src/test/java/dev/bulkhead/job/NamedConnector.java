package dev.bulkhead.job;

import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Connector;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.util.List;

/** A connector that has a name and options, and reaches nothing. */
public record NamedConnector(String name, String prefix, OptionRules sourceOptions, OptionRules sinkOptions)
        implements Connector {

    public static final Option<Boolean> TINY = Option.flag("tiny", false, "A source's own key.");
    public static final Option<Boolean> LIFT = Option.flag("lift", true, "A sink's own key.");

    public static final Connectors ALL = new Connectors(List.of(
            new NamedConnector("postgres", "jdbc:postgresql:", OptionRules.NONE, OptionRules.of(LIFT)),
            new NamedConnector("mysql", "jdbc:m", OptionRules.of(TINY), OptionRules.NONE),
            new NamedConnector("h2", "jdbc:h2:", OptionRules.NONE, OptionRules.NONE)));

    @Override
    public boolean accepts(String url) {
        return url.startsWith(prefix);
    }

    @Override
    public boolean hasLog() {
        return !name.equals("h2");
    }

    @Override
    public Source source(Address address, Options options, Warnings warnings) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Sink sink(Address address, Options options, Warnings warnings) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Connection connect(Address address) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Diagnosis diagnose(Exception error) {
        throw new UnsupportedOperationException();
    }
}
