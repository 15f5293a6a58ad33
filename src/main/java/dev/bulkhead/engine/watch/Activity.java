package dev.bulkhead.engine.watch;

import dev.bulkhead.model.TablePath;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * Where the time of a job or a table has gone lately.
 *
 * @param bottleneck empty if there was time to spare
 */
public record Activity(Map<Stage, Shares> stages, Optional<Stage> bottleneck) {
    /** From this share of the time on, there is none to spare. */
    private static final double SATURATED = 0.7;

    /** Of 1. A stage is back-pressured while a later one keeps it from going on. */
    public record Shares(double busy, double backPressured) {
        public double idle() {
            return Math.max(0, 1 - busy - backPressured);
        }
    }

    /** The shares are of all workers' time. In a streaming job, those of reading are of the log's reader and the copies. */
    static Activity ofJob(List<Sample> samples) {
        Map<Stage, Shares> stages = new EnumMap<>(Stage.class);
        for (Stage stage : List.of(Stage.TRANSFORM, Stage.WRITE)) {
            stages.put(
                    stage,
                    new Shares(
                            mean(samples, sample -> count(sample, step -> step.stage() == stage) / sample.workers()),
                            mean(samples, sample -> count(sample, step -> holdsBack(step, stage)) / sample.workers())));
        }
        stages.put(
                Stage.READ,
                new Shares(
                        mean(samples, sample -> reading(sample, Sample.Log.BUSY, step -> step.stage() == Stage.READ)),
                        mean(
                                samples,
                                sample -> reading(sample, Sample.Log.HELD_BACK, step -> step.stage() != Stage.READ))));
        boolean saturated = mean(samples, sample -> count(sample, step -> true) / sample.workers()) >= SATURATED
                || samples.stream().allMatch(sample -> sample.log().isEmpty())
                || share(samples, Sample.Log.HELD_BACK) >= 1 - SATURATED;
        Optional<Stage> bottleneck = saturated
                ? busiest(samples, step -> true)
                : Optional.of(Stage.READ).filter(any -> share(samples, Sample.Log.BUSY) >= SATURATED);
        return new Activity(stages, bottleneck);
    }

    /** The shares are of the time that has passed, and workers that have the table at once count as one. */
    static Activity ofTable(List<Sample> samples, TablePath table) {
        Predicate<Sample.Step> own = step -> step.tables().contains(table);
        Map<Stage, Shares> stages = new EnumMap<>(Stage.class);
        for (Stage stage : Stage.values()) {
            stages.put(
                    stage,
                    new Shares(
                            mean(
                                    samples,
                                    sample -> count(sample, own.and(step -> step.stage() == stage))
                                            / Math.max(1, count(sample, own))),
                            mean(
                                    samples,
                                    sample -> count(sample, own.and(step -> holdsBack(step, stage)))
                                            / Math.max(1, count(sample, own)))));
        }
        boolean saturated = stages.values().stream().mapToDouble(Shares::busy).sum() >= SATURATED;
        return new Activity(stages, saturated ? busiest(samples, own) : Optional.empty());
    }

    /** A worker does one thing at a time, so whatever it would do next waits for its write. */
    private static boolean holdsBack(Sample.Step step, Stage stage) {
        return step.stage() == Stage.WRITE && stage == (step.copies() ? Stage.READ : Stage.TRANSFORM);
    }

    private static double reading(Sample sample, Sample.Log state, Predicate<Sample.Step> alike) {
        double lanes = sample.log().isPresent() ? 1 + count(sample, Sample.Step::copies) : sample.workers();
        return (count(sample, alike.and(Sample.Step::copies)) + (sample.log().equals(Optional.of(state)) ? 1 : 0))
                / lanes;
    }

    private static Optional<Stage> busiest(List<Sample> samples, Predicate<Sample.Step> counted) {
        return samples.stream()
                .flatMap(sample -> sample.steps().stream())
                .filter(counted)
                .collect(Collectors.groupingBy(Sample.Step::stage, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    private static double share(List<Sample> samples, Sample.Log state) {
        return mean(samples, sample -> sample.log().equals(Optional.of(state)) ? 1 : 0);
    }

    private static double count(Sample sample, Predicate<Sample.Step> counted) {
        return sample.steps().stream().filter(counted).count();
    }

    private static double mean(List<Sample> samples, ToDoubleFunction<Sample> share) {
        return samples.stream().mapToDouble(share).average().orElse(0);
    }
}
