package dev.bulkhead.routing.monitor;

import dev.bulkhead.engine.JobRun;
import dev.bulkhead.engine.RunLookout;
import dev.bulkhead.engine.watch.Activity;
import dev.bulkhead.engine.watch.Stage;
import dev.bulkhead.engine.watch.StoreGauge;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.InstantCounts;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StateStore;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.prometheus.metrics.model.snapshots.Labels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A job's metrics: what its routes count, and how it stands at the moment of asking. A cluster's worker
 * tells only of its own tables, so that all workers' figures add up.
 */
public final class Metrics {
    /** The meters that the routes name. */
    private static final Map<String, String> COUNTERS = Map.of(
            "rows.committed", "Rows and changes committed, staged ones included.",
            "units", "Units of work that ended without a fault.",
            "units.rejected", "Units that a failed table's open breaker turned away.",
            "tables.quarantined", "Tables whose route has put them in quarantine.",
            "checkpoints", "Checkpoints recorded.");

    private final Job job;
    private final JobRun run;
    private final MeterRegistry meters;

    public Metrics(Job job, JobRun run, MeterRegistry meters) {
        this.job = job;
        this.run = run;
        this.meters = meters;
    }

    public String scrape() {
        Exposition out = new Exposition();
        JobReport report = run.ownReport();
        counters(out);
        standing(report, out);
        activity(run.lookout(), out);
        store(run.lookout().store(), out);
        AgentMetrics.write(report.agents(), out);
        if (job.cluster().isPresent()) {
            worker(out);
        }
        if (job.perTableMetrics()) {
            tables(report.tables(), out);
        }
        return out.text();
    }

    /** Leaves the counters in the state folder: a batch job is gone before anyone could scrape it. */
    public void leaveCounters() throws IOException {
        Exposition out = new Exposition();
        counters(out);
        Path draft = Files.writeString(job.stateDir().resolve(StateFolder.METRICS + ".next"), out.text());
        Files.move(draft, job.stateDir().resolve(StateFolder.METRICS), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Camel tags the counters that routes name, so asking the registry for the bare name would make a new one. */
    public static double count(MeterRegistry meters, String name) {
        return meters.find("bulkhead." + name).counters().stream()
                .mapToDouble(Counter::count)
                .sum();
    }

    private void counters(Exposition out) {
        COUNTERS.forEach((name, help) -> out.counter(name.replace('.', '_'), help, count(meters, name)));
        out.counter("sent_bytes", "Bytes of rows handed to the sink, committed or not.", (double)
                run.lookout().counters().bytes());
        out.counters(
                "failures",
                "Failures of tables, not counting failed probes.",
                List.of(Phase.values()),
                phase -> Labels.of("phase", phase.label()),
                phase -> (double) run.lookout().counters().failures(phase));
    }

    private void standing(JobReport report, Exposition out) {
        out.gauges(
                "ready",
                "Whether the job is at work.",
                List.of(job),
                any -> Labels.of("name", job.name()),
                any -> run.control().isReady() ? 1 : 0);
        out.gauges(
                "tables",
                "Tables in each state.",
                List.of(TableState.values()),
                state -> Labels.of("state", state.name()),
                state -> (double) report.count(state));
        out.gauge("dead_letters", "Rows that are set aside.", (double) report.deadLetters());
        InstantCounts instants = report.instants();
        out.gauge("instants_pending", "Instants that are staged and not published yet.", (double) instants.pending());
        out.gauge("instants_stuck", "Those that wait behind a commit which has failed or hangs.", (double)
                instants.stuck());
        out.gauge("instants_repaired", "Instants that a repair has finished or had read again.", (double)
                instants.repaired());
        job.streaming().ifPresent(spec -> {
            out.gauge("lag_seconds", "The longest lag among the tables that are streaming.", seconds(report.lag()));
            out.gauge("backlog_bytes", "The disk that parked changes take.", (double) report.backlogBytes());
            out.gauge("backlog_limit_bytes", "The value of backlog.max_size.", (double) spec.backlogBytes());
        });
        run.lookout()
                .retainedLogBytes()
                .ifPresent(bytes -> out.gauge(
                        "source_retained_log_bytes", "The log that the source keeps for the job.", (double) bytes));
    }

    private void worker(Exposition out) {
        out.gauge(
                "leader", "Whether this worker leads its cluster.", run.share().leads() ? 1 : 0);
        out.gauge(
                "workers",
                "The workers that this one knows of, itself and standbys included.",
                run.report().workers().size());
    }

    private static void activity(RunLookout lookout, Exposition out) {
        List<Map.Entry<Stage, Activity.Shares>> stages =
                List.copyOf(lookout.recent().activity(Optional.empty()).stages().entrySet());
        out.gauges(
                "stage_busy_ratio",
                "The share of the last ten seconds in which a stage was busy.",
                stages,
                stage -> Labels.of("stage", stage.getKey().label()),
                stage -> stage.getValue().busy());
    }

    private void store(StoreGauge store, Exposition out) {
        out.counters(
                "state_operations",
                "Reads and writes of the state store.",
                List.of(Map.entry("read", store.reads()), Map.entry("write", store.writes())),
                kind -> Labels.of("operation", kind.getKey()),
                kind -> kind.getValue().doubleValue());
        (run.share().leads() ? store.size() : Optional.<StateStore.Size>empty()).ifPresent(size -> {
            out.gauge("state_entries", "The job's entries in the state store.", (double) size.entries());
            out.gauge("state_size_bytes", "The room that they take.", (double) size.bytes());
        });
    }

    private static void tables(List<TableStatus> tables, Exposition out) {
        Function<TableStatus, Labels> name =
                table -> Labels.of("table", table.table().toString());
        List<TableStatus> followed =
                tables.stream().filter(table -> table.arrears().isPresent()).toList();
        out.gauges(
                "table_state",
                "1 for the state that a table is in.",
                tables,
                table -> name.apply(table).add("state", table.state().name()),
                table -> 1);
        out.gauges("table_rows", "A table's rows and changes since its copy began.", tables, name, table ->
                (double) table.rowsWritten());
        out.gauges("table_dead_letters", "A table's rows that are set aside.", tables, name, table ->
                (double) table.deadLetters());
        out.gauges(
                "table_lag_seconds",
                "The age of the oldest commit that a table may lack.",
                followed,
                name,
                table -> seconds(table.arrears().orElseThrow().lag()));
        out.gauges("table_backlog_bytes", "The disk that a table's parked changes take.", followed, name, table ->
                (double) table.arrears().orElseThrow().backlogBytes());
    }

    private static double seconds(Duration span) {
        return span.toMillis() / 1000.0;
    }
}
