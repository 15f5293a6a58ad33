package dev.bulkhead.cli.status;

import dev.bulkhead.cli.output.Words;
import dev.bulkhead.model.AgentStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A job's agents, as {@code status} prints them. */
final class AgentLines {

    private AgentLines() {}

    static List<String> describe(List<AgentStatus> agents, Instant now) {
        if (agents.isEmpty()) {
            return List.of();
        }
        List<String> lines = new ArrayList<>();
        lines.add(row("LINK", "LAST SEEN", "RECORDS/S", "SPOOL", "AGENT"));
        for (AgentStatus agent : agents) {
            Duration silence = agent.lastSeen().isAfter(now) ? Duration.ZERO : Duration.between(agent.lastSeen(), now);
            lines.add(row(
                    agent.connected() ? "CONNECTED" : "GONE",
                    Words.time(silence) + " ago",
                    Words.number(Math.round(agent.recordsPerSecond())),
                    Words.size(agent.spoolBytes()) + " of " + Words.size(agent.spoolLimitBytes()),
                    agent.name() + " (" + agent.address() + ")"));
            agent.troubled().forEach(input -> lines.add("  input " + input.name() + ": " + input.problem()));
        }
        lines.add("");
        return lines;
    }

    private static String row(String link, String seen, String rate, String spool, String agent) {
        return String.format(Locale.ROOT, "%-9s %16s %10s %20s  %s", link, seen, rate, spool, agent);
    }
}
