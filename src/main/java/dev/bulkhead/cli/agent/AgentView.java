package dev.bulkhead.cli.agent;

import dev.bulkhead.agent.AgentReport;
import dev.bulkhead.agent.StatusFile;
import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An agent's status in words. */
final class AgentView {
    private AgentView() {}

    /** Returns an exit code by which a monitor can tell whether all is well. */
    static int show(Path spool, Call call) throws IOException {
        AgentReport status = StatusFile.read(spool)
                .orElseThrow(() -> new IOException("No agent has run with the spool " + spool
                        + ". Start it, or ask from the folder that it was started in"));
        call.terminal().print(call.wantsJson() ? List.of(StatusFile.json(status)) : lines(status));
        if (!status.running()) {
            return ExitCode.FAILED;
        }
        return status.isHealthy() ? ExitCode.OK : ExitCode.TABLES_FAILED;
    }

    static String progress(AgentReport status) {
        return Words.count(status.read(), "record") + " read since the start, " + Words.number(status.waiting())
                + " waiting in the spool (" + Words.size(status.spoolBytes()) + " of " + Words.size(status.spoolLimit())
                + ").";
    }

    private static List<String> lines(AgentReport status) {
        List<String> lines =
                new ArrayList<>(List.of("Agent " + status.agent() + " " + state(status) + ".", progress(status)));
        for (AgentReport.InputStatus input : status.inputs()) {
            lines.add("  " + input.name() + ": " + Words.number(input.read()) + " read, "
                    + Words.number(input.waiting()) + " waiting (" + Words.size(input.bytes()) + ")");
            Words.first(input.problems()).forEach(problem -> lines.add("    " + problem));
        }
        return lines;
    }

    private static String state(AgentReport status) {
        if (!status.running()) {
            return "is not running, and is shown as last recorded";
        } else if (status.connected()) {
            return "is running, and connected to " + status.job();
        }
        return "is running, but not connected to " + status.job()
                + (status.linkProblem().isEmpty() ? "" : ": " + status.linkProblem());
    }
}
