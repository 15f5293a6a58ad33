package dev.bulkhead.cli.demo;

import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Advisor;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Connector;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** H2's connector, with the demo's ledger for a log. */
record DemoConnector(Connector h2, DemoLedger ledger) implements Connector {
    @Override
    public String name() {
        return h2.name();
    }

    @Override
    public boolean accepts(String url) {
        return h2.accepts(url);
    }

    @Override
    public OptionRules sinkOptions() {
        return h2.sinkOptions();
    }

    @Override
    public boolean hasLog() {
        return true;
    }

    @Override
    public Source source(Address address, Options options, Warnings warnings) throws Exception {
        return new DemoSource(h2.source(address, options, warnings), ledger);
    }

    @Override
    public ChangeLog log(Address address, Options options, ChangeLog.Setting setting, Warnings warnings)
            throws Exception {
        return new DemoLog(() -> source(address, options, warnings), ledger);
    }

    @Override
    public Sink sink(Address address, Options options, Warnings warnings) throws Exception {
        return h2.sink(address, options, warnings);
    }

    @Override
    public Connection connect(Address address) throws SQLException {
        return h2.connect(address);
    }

    @Override
    public Diagnosis diagnose(Exception error) {
        return h2.diagnose(error);
    }

    @Override
    public Optional<String> violatedConstraint(Exception error) {
        return h2.violatedConstraint(error);
    }

    @Override
    public Optional<Advisor> advisor() {
        return h2.advisor();
    }
}
