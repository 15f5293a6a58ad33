package dev.bulkhead.cli.status;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.engine.trace.TraceReport;
import dev.bulkhead.engine.trace.Traces;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.state.StateFolder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** {@code trace report}: one page about the rows that a job has traced. */
public final class TraceReportCommand implements Command {
    private static final String OUTPUT = "--output";

    @Override
    public CommandSpec spec() {
        return Syntax.onJob(
                        "report",
                        "Writes a page that shows where traced rows have spent their time.",
                        "The job file, or its state folder.")
                .addOption(OptionSpec.builder(OUTPUT)
                        .paramLabel("FILE")
                        .type(File.class)
                        .description("By default report.html, beside the traces.")
                        .build());
    }

    @Override
    public int run(Call call) throws IOException {
        JobHome home = call.job().home();
        Path folder = home.stateDir().resolve(StateFolder.TRACES);
        Traces traces = Traces.read(folder);
        if (traces.damagedLines() > 0) {
            call.log().warn("Left out " + Words.count(traces.damagedLines(), "damaged line") + " of the traces.");
        }
        if (traces.rows().isEmpty()) {
            call.log()
                    .error(
                            folder
                                    + " holds no traces. Run the job with trace.sample_rate, such as 0.01, and without trace.collector");
            return ExitCode.FAILED;
        }
        File page = call.arguments()
                .matchedOptionValue(OUTPUT, folder.resolve("report.html").toFile());
        try {
            Files.writeString(page.toPath(), TraceReport.html(home.name(), traces));
        } catch (IOException unwritable) {
            throw new IOException(
                    page + " cannot be written. Name a file in a folder that exists with " + OUTPUT, unwritable);
        }
        return call.print(page + ": " + Words.count(traces.rows().size(), "traced row") + "; the bottleneck is the "
                + traces.bottleneck().label() + " stage");
    }
}
