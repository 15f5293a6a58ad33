package dev.bulkhead.bench.workload;

import dev.bulkhead.bench.data.Sample;
import dev.bulkhead.bench.rig.Effort;
import dev.bulkhead.bench.rig.Figure;
import dev.bulkhead.bench.rig.Report;
import dev.bulkhead.format.arrow.VectorsBenchmark;
import java.util.Collection;
import java.util.List;
import java.util.OptionalDouble;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The JMH benchmarks, which lie in the packages of their codecs. */
public final class Codecs {
    private static final String VECTORS = "VectorsBenchmark";

    private Codecs() {}

    public static Report all(Effort effort) throws RunnerException {
        return report(run(new OptionsBuilder().exclude(VECTORS), Sample.ROWS, effort), List.of());
    }

    public static Report arrow(Effort effort) throws RunnerException {
        Collection<RunResult> results = run(new OptionsBuilder().include(VECTORS), VectorsBenchmark.ROWS, effort);
        double ratio = score(results, "vectors") / score(results, "rows");
        return report(results, List.of(new Figure.Ratio("vectors against rows", ratio, OptionalDouble.empty())));
    }

    private static Collection<RunResult> run(ChainedOptionsBuilder chosen, int rows, Effort effort)
            throws RunnerException {
        TimeValue iteration = TimeValue.milliseconds(effort.scaled(500, 20));
        Runner runner = new Runner(chosen.forks(effort.rounds())
                .warmupIterations(3)
                .warmupTime(iteration)
                .measurementIterations(5)
                .measurementTime(iteration)
                .operationsPerInvocation(rows)
                .jvmArgs("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "--add-opens=java.base/java.nio=ALL-UNNAMED")
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build());
        return runner.run();
    }

    private static Report report(Collection<RunResult> results, List<Figure> figures) {
        return new Report(
                "rows of four columns, on one thread",
                List.of(),
                results.stream().map(Codecs::line).toList(),
                figures);
    }

    private static double score(Collection<RunResult> results, String method) {
        return results.stream()
                .filter(result -> result.getParams().getBenchmark().endsWith("." + method))
                .findFirst()
                .orElseThrow()
                .getPrimaryResult()
                .getScore();
    }

    private static String line(RunResult result) {
        return String.format(
                "%-44s %,12.0f rows/s ± %,.0f",
                result.getParams().getBenchmark().replaceFirst(".*\\.(\\w+)Benchmark\\.", "$1 "),
                result.getPrimaryResult().getScore(),
                result.getPrimaryResult().getScoreError());
    }
}
