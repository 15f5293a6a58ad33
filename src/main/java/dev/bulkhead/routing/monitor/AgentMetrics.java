package dev.bulkhead.routing.monitor;

import dev.bulkhead.model.AgentStatus;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.List;
import java.util.function.Function;

/** The series of each agent that pushes to the job. */
final class AgentMetrics {

    private AgentMetrics() {}

    static void write(List<AgentStatus> agents, Exposition out) {
        if (agents.isEmpty()) {
            return;
        }
        Function<AgentStatus, Labels> name = agent -> Labels.of("agent", agent.name());
        out.gauges(
                "agent_connected", "Whether an agent is connected.", agents, name, agent -> agent.connected() ? 1 : 0);
        out.gauges(
                "agent_last_seen_timestamp_seconds",
                "When an agent's latest frame arrived.",
                agents,
                name,
                agent -> agent.lastSeen().toEpochMilli() / 1000.0);
        out.counters("agent_records", "Records received from an agent, repeats included.", agents, name, agent ->
                (double) agent.records());
        out.gauges(
                "agent_records_per_second",
                "An agent's rate over the last ten seconds.",
                agents,
                name,
                AgentStatus::recordsPerSecond);
        out.gauges("agent_spool_bytes", "What an agent's spool holds.", agents, name, agent ->
                (double) agent.spoolBytes());
        out.gauges("agent_spool_limit_bytes", "What an agent's spool may hold.", agents, name, agent ->
                (double) agent.spoolLimitBytes());
        out.gauges(
                "agent_input_problems",
                "An agent's inputs that are held, or cannot be read.",
                agents,
                name,
                agent -> agent.troubled().size());
    }
}
