package dev.bulkhead.routing.table;

import dev.bulkhead.engine.checkpoint.Checkpoints;
import dev.bulkhead.engine.checkpoint.Signal;
import dev.bulkhead.routing.context.Beans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** The beans of {@code routes/checkpoint.yaml}. */
public final class CheckpointSteps {

    /** Records a completed checkpoint. */
    public interface Committer {
        void commit(List<Signal> checkpoint) throws IOException;
    }

    private record Gathered(long checkpoint, List<Signal> signals) {}

    private CheckpointSteps() {}

    public static void bind(Beans beans, Checkpoints checkpoints, LongConsumer onBarrier, Committer committer) {
        beans.step("barrier", exchange -> {
            List<Signal> signals = checkpoints.barrier();
            signals.stream().findFirst().ifPresent(barrier -> onBarrier.accept(barrier.checkpoint()));
            exchange.getMessage().setBody(signals);
        });
        beans.step("correlate", exchange -> {
            Signal signal = exchange.getMessage().getMandatoryBody(Signal.class);
            exchange.getMessage().setHeader("checkpoint", signal.checkpoint());
            exchange.getMessage().setHeader("expected", signal.expected());
        });
        beans.registry().accept("gather", (AggregationStrategy) CheckpointSteps::gather);
        beans.condition(
                "timedOut", exchange -> "timeout".equals(exchange.getProperty(Exchange.AGGREGATED_COMPLETED_BY)));
        beans.step("expire", exchange -> checkpoints.expire(gathered(exchange).checkpoint()));
        beans.step("commit", exchange -> committer.commit(gathered(exchange).signals()));
    }

    private static Exchange gather(@Nullable Exchange group, Exchange next) {
        Signal signal = next.getMessage().getBody(Signal.class);
        if (group == null) {
            next.getMessage().setBody(new Gathered(signal.checkpoint(), new ArrayList<>(List.of(signal))));
            return next;
        }
        gathered(group).signals().add(signal);
        return group;
    }

    private static Gathered gathered(Exchange exchange) {
        return exchange.getMessage().getBody(Gathered.class);
    }
}
