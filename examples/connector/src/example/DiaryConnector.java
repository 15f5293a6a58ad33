package example;

import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.Scope;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Rule;
import dev.bulkhead.outlet.OutletConnector;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Connector;
import dev.bulkhead.plugin.Outlet;
import dev.bulkhead.plugin.Warnings;
import java.io.IOException;
import java.nio.file.Path;

/** The sink {@code diary}, which appends every row of every table to one file. */
public final class DiaryConnector extends OutletConnector {
    private static final Option<String> FILE = Option.text("file", "The file that the rows are appended to.");

    public DiaryConnector() {}

    private DiaryConnector(Setting job) {
        super(job);
    }

    @Override
    public String name() {
        return "diary";
    }

    @Override
    public OptionRules sinkOptions() {
        return OptionRules.of(FILE).with(new Rule.Required(FILE));
    }

    @Override
    public Connector forJob(Setting job) {
        return new DiaryConnector(job);
    }

    @Override
    protected Outlet outlet(Address address, Options options, Warnings warnings) {
        return new Diary(Path.of(options.get(FILE)));
    }

    /** All tables share the file, so its trouble is the job's, and no table is blamed. */
    @Override
    public Diagnosis diagnose(Exception error) {
        return error instanceof IOException
                ? new Diagnosis(Scope.SHARED, false, null, error.toString(), "Make sink.file writable")
                : super.diagnose(error);
    }
}
