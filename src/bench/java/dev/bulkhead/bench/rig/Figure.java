package dev.bulkhead.bench.rig;

import java.util.Optional;
import java.util.OptionalDouble;

/** What a workload comes to, with its goal. */
public sealed interface Figure {

    String label();

    /** The value as it is printed. */
    String shown();

    /** Empty if there is none. */
    Optional<String> target();

    boolean missed();

    /** The same figure, labelled for use away from its workload. */
    Figure in(String workload);

    default String line() {
        String verdict = target().map(goal -> " (" + goal + ": " + (missed() ? "MISSED" : "met") + ")")
                .orElse("");
        return label() + ": " + shown() + verdict;
    }

    /** A peer's time over Bulkhead's. */
    record Ratio(String label, double value, OptionalDouble goal) implements Figure {

        public static Ratio of(Timing peer, Timing ours) {
            return new Ratio("against " + peer.who(), peer.over(ours), OptionalDouble.empty());
        }

        public Ratio atLeast(double least) {
            return new Ratio(label, value, OptionalDouble.of(least));
        }

        @Override
        public String shown() {
            return String.format("%.2f", value);
        }

        @Override
        public Optional<String> target() {
            return goal.stream().mapToObj(least -> "goal " + least).findFirst();
        }

        @Override
        public boolean missed() {
            return value < goal.orElse(0);
        }

        @Override
        public Figure in(String workload) {
            return new Ratio(workload + ", " + label, value, goal);
        }
    }

    /** A cost that has to stay within a limit. */
    record Cost(String label, double value, double limit, String unit) implements Figure {

        public static Cost multiple(String label, double value, double limit) {
            return new Cost(label, value, limit, "x");
        }

        @Override
        public String shown() {
            return String.format(value < 100 ? "%.2f%s" : "%,.0f%s", value, unit);
        }

        @Override
        public Optional<String> target() {
            return Optional.of(String.format(limit % 1 == 0 ? "limit %.0f%s" : "limit %.1f%s", limit, unit));
        }

        @Override
        public boolean missed() {
            return value > limit;
        }

        @Override
        public Figure in(String workload) {
            return new Cost(workload + ", " + label, value, limit, unit);
        }
    }
}
