package dev.bulkhead.bench;

import java.util.List;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The JMH benchmarks, which lie in the packages of their codecs. */
final class Codecs implements Workload {
    @Override
    public Report run(Effort effort) throws RunnerException {
        TimeValue iteration = TimeValue.milliseconds(effort.scaled(500, 20));
        Runner runner = new Runner(new OptionsBuilder()
                .forks(effort.rounds())
                .warmupIterations(3)
                .warmupTime(iteration)
                .measurementIterations(5)
                .measurementTime(iteration)
                .operationsPerInvocation(Sample.ROWS)
                .jvmArgs("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build());
        return new Report(
                "rows of four columns, on one thread",
                List.of(),
                runner.run().stream().map(Codecs::line).toList(),
                List.of());
    }

    private static String line(RunResult result) {
        return String.format(
                "%-44s %,12.0f rows/s ± %,.0f",
                result.getParams().getBenchmark().replaceFirst(".*\\.(\\w+)Benchmark\\.", "$1 "),
                result.getPrimaryResult().getScore(),
                result.getPrimaryResult().getScoreError());
    }
}
