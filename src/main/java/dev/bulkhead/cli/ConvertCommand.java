package dev.bulkhead.cli;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.read.JobFile;
import java.io.File;
import picocli.CommandLine.Model.CommandSpec;

/** {@code convert}: prints a SeaTunnel job file as one of Bulkhead's. */
final class ConvertCommand implements Command {
    @Override
    public CommandSpec spec() {
        return Syntax.command("convert", "Prints a SeaTunnel job file as YAML, without its passwords.")
                .addPositional(Syntax.argument(0, "JOB", "The file, in HOCON or JSON.")
                        .type(File.class)
                        .build())
                .addOption(Syntax.variable());
    }

    @Override
    public int run(Call call) {
        return call.print(JobFile.convert(
                call.job().file(), call.job().variables(), call.environment(), Connectors.load(), call.job()::warn));
    }
}
