package dev.bulkhead.routing.report;

import dev.bulkhead.engine.letters.StoredLetter;
import dev.bulkhead.job.Job;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.routing.context.Beans;
import dev.bulkhead.routing.context.EmbeddedMain;
import dev.bulkhead.routing.context.ShippedRoutes;
import dev.bulkhead.state.StateStore;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Brings {@code dead_letters.table} and {@code dead_letters.topic} up to date outside a run, with a run's routes. */
public final class LetterCopies {

    private LetterCopies() {}

    /** A failure is a warning. */
    public static void update(Job job, StateStore store, Warnings warnings) {
        job.deadLetters()
                .table()
                .ifPresent(table -> call(
                        ShippedRoutes.LETTERS,
                        "direct:letter-table",
                        beans -> LetterTableSteps.bind(beans, job, table, () -> StoredLetter.allIn(store), warnings)));
        if (LetterTopicSteps.isWanted(job)) {
            call(
                    ShippedRoutes.LETTER_TOPIC,
                    "direct:letter-topic",
                    beans -> new LetterTopicSteps(beans, job, () -> Optional.of(store), warnings));
        }
    }

    private static void call(ShippedRoutes file, String route, Consumer<Beans> steps) {
        EmbeddedMain main = new EmbeddedMain(Set.of(file));
        try {
            steps.accept(new Beans(main::bind));
            main.start();
            main.getCamelContext().createProducerTemplate().sendBody(route, "");
        } finally {
            main.stop();
        }
    }
}
