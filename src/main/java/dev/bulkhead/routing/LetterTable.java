package dev.bulkhead.routing;

import dev.bulkhead.engine.letters.StoredLetter;
import dev.bulkhead.job.Job;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.state.StateStore;
import org.apache.camel.main.Main;

/** Brings {@code dead_letters.table} up to date outside a run, with the route that a run uses. */
public final class LetterTable {

    private LetterTable() {}

    /** A failure is a warning. */
    public static void update(Job job, StateStore store, Warnings warnings) {
        job.deadLetters().table().ifPresent(table -> {
            Main main = new EmbeddedMain();
            try {
                main.configure().withName("bulkhead").withRoutesIncludePattern(LetterTableSteps.ROUTE_FILE);
                LetterTableSteps.bind(new Beans(main::bind), job, table, () -> StoredLetter.allIn(store), warnings);
                main.start();
                main.getCamelContext().createProducerTemplate().sendBody("direct:letter-table", job.name());
            } finally {
                main.stop();
            }
        });
    }
}
