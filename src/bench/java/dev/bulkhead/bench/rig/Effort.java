package dev.bulkhead.bench.rig;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;

/** How often and at what size the workloads run. */
public record Effort(int rounds, double scale) {

    /** A size at this scale, but no less than the workload can do with. */
    public int scaled(int full, int least) {
        return Math.max(least, Math.toIntExact(Math.round(full * scale)));
    }

    /** Each contestant's best time. A round gives each of them one turn, always in the same order. */
    public List<Timing> fastest(Callable<List<Timing>> round) throws Exception {
        return least(Timing::seconds, round);
    }

    public <T> List<T> least(ToDoubleFunction<T> cost, Callable<List<T>> round) throws Exception {
        List<T> best = new ArrayList<>(round.call());
        for (int done = 1; done < rounds; done++) {
            List<T> next = round.call();
            for (int at = 0; at < best.size(); at++) {
                if (cost.applyAsDouble(next.get(at)) < cost.applyAsDouble(best.get(at))) {
                    best.set(at, next.get(at));
                }
            }
        }
        return best;
    }
}
