package dev.bulkhead.bench;

import dev.bulkhead.bench.workload.Broken;
import dev.bulkhead.bench.workload.CatchingUp;
import dev.bulkhead.bench.workload.Codecs;
import dev.bulkhead.bench.workload.Collecting;
import dev.bulkhead.bench.workload.Copying;
import dev.bulkhead.bench.workload.Distance;
import dev.bulkhead.bench.workload.Filing;
import dev.bulkhead.bench.workload.Growth;
import dev.bulkhead.bench.workload.Latency;
import dev.bulkhead.bench.workload.Producing;
import dev.bulkhead.bench.workload.Sharing;
import dev.bulkhead.bench.workload.SlowCommit;
import dev.bulkhead.bench.workload.Startup;
import dev.bulkhead.bench.workload.Tracing;
import dev.bulkhead.bench.workload.Transforming;
import dev.bulkhead.bench.workload.Workload;
import java.util.List;
import java.util.Locale;

/** The workloads, by the names that the command line takes. */
enum Choice {
    MANY,
    LARGE,
    MYSQL,
    TO_MYSQL,
    BROKEN,
    CHANGES,
    LATENCY,
    GROWTH,
    STARTUP,
    DISTANCE,
    TRACING,
    TRANSFORMS,
    CSV,
    PARQUET,
    SLOW_COMMIT,
    KAFKA,
    EDGE,
    CLUSTER_COST,
    CLUSTER_GAIN,
    TAKEOVER,
    ARROW,
    CODECS;

    Workload workload() {
        return switch (this) {
            case MANY -> Copying::many;
            case LARGE -> Copying::large;
            case MYSQL -> Copying::fromMariaDb;
            case TO_MYSQL -> Copying::toMariaDb;
            case BROKEN -> new Broken();
            case CHANGES -> new CatchingUp();
            case LATENCY -> new Latency();
            case GROWTH -> new Growth();
            case STARTUP -> new Startup();
            case DISTANCE -> new Distance();
            case TRACING -> new Tracing();
            case TRANSFORMS -> new Transforming();
            case CSV -> Filing::csv;
            case PARQUET -> Filing::parquet;
            case SLOW_COMMIT -> new SlowCommit();
            case KAFKA -> new Producing();
            case EDGE -> new Collecting();
            case CLUSTER_COST -> Sharing::overhead;
            case CLUSTER_GAIN -> Sharing::gain;
            case TAKEOVER -> Sharing::takeover;
            case ARROW -> Codecs::arrow;
            case CODECS -> Codecs::all;
        };
    }

    /** What it needs on the PATH besides the servers. One that needs nothing needs no server either. */
    List<String> programs() {
        return switch (this) {
            case ARROW, CODECS -> List.of();
            case MYSQL -> List.of("time", "pgloader");
            default -> List.of("time");
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
