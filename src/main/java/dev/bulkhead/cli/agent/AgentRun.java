package dev.bulkhead.cli.agent;

import dev.bulkhead.agent.Agent;
import dev.bulkhead.agent.AgentLog;
import dev.bulkhead.agent.AgentReport;
import dev.bulkhead.agent.AgentSpec;
import dev.bulkhead.agent.spool.SpoolException;
import dev.bulkhead.cli.command.Cancellation;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Log;
import java.io.IOException;
import java.time.Duration;

/** Runs an agent, and keeps its log. */
final class AgentRun implements AgentLog {
    private static final Duration PACE_INTERVAL = Duration.ofMinutes(1);

    private final AgentSpec spec;
    private final Log log;
    private long pacedAt = System.nanoTime();

    AgentRun(AgentSpec spec, Log log) {
        this.spec = spec;
        this.log = log;
    }

    int run(Cancellation cancellation) throws IOException {
        Agent agent = new Agent(spec, this, this::pace);
        cancellation.defer();
        cancellation.onRequest(agent::stop);
        try {
            note("Stopped. " + AgentView.progress(agent.run()));
            return ExitCode.OK;
        } catch (SpoolException failed) {
            log.error(String.valueOf(failed.getMessage()));
            return failed.kind() == SpoolException.Kind.TAKEN ? ExitCode.MISTAKE : ExitCode.FAILED;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return ExitCode.FAILED;
        }
    }

    private void pace(AgentReport status) {
        if (System.nanoTime() - pacedAt >= PACE_INTERVAL.toNanos()) {
            pacedAt = System.nanoTime();
            note(AgentView.progress(status));
        }
    }

    @Override
    public void note(String message) {
        log.note(spec.secrets().redact(message));
    }

    @Override
    public void warn(String message) {
        log.warn(spec.secrets().redact(message));
    }
}
