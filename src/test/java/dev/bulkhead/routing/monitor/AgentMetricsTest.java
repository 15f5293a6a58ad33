package dev.bulkhead.routing.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.testing.TestAgents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class AgentMetricsTest {

    @Test
    void eachAgentHasTheSeriesThatTheManualAndTheAlertsName() throws IOException {
        Exposition out = new Exposition();
        AgentMetrics.write(TestAgents.withProblem("paused"), out);

        assertThat(out.text().lines())
                .contains(
                        "bulkhead_agent_connected{agent=\"web-1\"} 1.0",
                        "bulkhead_agent_connected{agent=\"web-2\"} 0.0",
                        "bulkhead_agent_last_seen_timestamp_seconds{agent=\"web-1\"} 1.77236013E9",
                        "bulkhead_agent_records_total{agent=\"web-1\"} 9000.0",
                        "bulkhead_agent_spool_bytes{agent=\"web-1\"} 2097152.0",
                        "bulkhead_agent_input_problems{agent=\"web-1\"} 1.0");
        assertThat(names(Files.readString(Path.of("docs/metrics.md")))).isEqualTo(names(out.text()));
        assertThat(names(Files.readString(Path.of("deploy/alerts.yaml"))))
                .isNotEmpty()
                .isSubsetOf(names(out.text()));
    }

    private static Set<String> names(String text) {
        return Pattern.compile("bulkhead_agent_[a-z_]+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());
    }
}
