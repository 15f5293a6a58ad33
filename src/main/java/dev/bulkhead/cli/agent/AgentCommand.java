package dev.bulkhead.cli.agent;

import dev.bulkhead.agent.AgentFile;
import dev.bulkhead.agent.AgentSpec;
import dev.bulkhead.agent.input.InputTypes;
import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Words;
import java.io.File;
import java.io.IOException;
import picocli.CommandLine.Model.CommandSpec;

/** {@code agent}: collects records on this host, and pushes them to a job. */
public final class AgentCommand implements Command {
    private static final String STATUS = "--status";
    private static final String CHECK = "--check";

    @Override
    public CommandSpec spec() {
        return Syntax.command("agent", "Pushes this host's logs and events to a job's edge source.")
                .addPositional(Syntax.argument(0, "FILE", "The agent's file.")
                        .type(File.class)
                        .build())
                .addOption(Syntax.flag(STATUS, "Shows how the agent stands, and does not start it."))
                .addOption(Syntax.flag(CHECK, "Only validates the file."))
                .addOption(Syntax.json())
                .addOption(Syntax.set().toBuilder()
                        .description("Sets a key of the file, such as name=web-1. May be repeated.")
                        .build())
                .addOption(Syntax.logFormat());
    }

    @Override
    public int run(Call call) throws IOException {
        boolean status = call.arguments().hasMatchedOption(STATUS);
        boolean check = call.arguments().hasMatchedOption(CHECK);
        if (status && check) {
            throw call.mistake("Give either " + STATUS + " or " + CHECK);
        } else if (call.wantsJson() && !status) {
            throw call.mistake(Syntax.JSON + " goes with " + STATUS + "; for a log in JSON, use --log-format json");
        }
        AgentFile file = new AgentFile(call.job().file(), call.job().overrides(), call.environment());
        if (status) {
            return AgentView.show(file.spoolFolder(), call);
        }
        AgentSpec spec = file.load(InputTypes.all(System.in));
        if (spec.job().isExposed()) {
            call.log().warn("Without job.tls, the token and the records cross the network in the clear.");
        }
        if (check) {
            call.log()
                    .note(call.job().file() + " is valid, and has "
                            + Words.count(spec.inputs().size(), "input") + ".");
            return ExitCode.OK;
        }
        return new AgentRun(spec, call.log()).run(call.cancellation());
    }
}
