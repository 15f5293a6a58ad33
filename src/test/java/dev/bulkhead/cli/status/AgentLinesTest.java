package dev.bulkhead.cli.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.cli.output.Words;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.state.StatusJson;
import dev.bulkhead.testing.TestAgents;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class AgentLinesTest {

    @Test
    void statusShowsTheAgentsThatTheJobHasSent() throws IOException {
        JobReport alone =
                new JobReport("logs", RunKind.STREAM, JobStatus.RUNNING, null, false, List.of(), Duration.ZERO);
        JobReport sent = alone.fedBy(TestAgents.withProblem("its table is paused"));

        JobReport received = StatusJson.readReport(Json.read(Json.line(json -> StatusJson.writeFields(sent, json))));

        assertThat(received).isEqualTo(sent);
        List<String> lines = AgentLines.describe(received.agents(), TestAgents.SEEN);
        assertThat(lines.get(1))
                .startsWith("CONNECTED")
                .contains("1,250", "2,048 kB of 8,192 kB")
                .endsWith("web-1 (10.0.0.1)");
        assertThat(lines.get(2)).isEqualTo("  input app: its table is paused");
        assertThat(lines.get(3)).startsWith("GONE").contains(Words.time(Duration.ofMinutes(10)) + " ago");
        assertThat(Json.line(json -> StatusJson.writeFields(alone, json))).doesNotContain("agents");
        assertThat(AgentLines.describe(alone.agents(), TestAgents.SEEN)).isEmpty();
    }
}
