package dev.bulkhead.routing.report;

import dev.bulkhead.engine.letters.Postbook;
import dev.bulkhead.job.Job;
import dev.bulkhead.json.Json;
import dev.bulkhead.json.LetterJson;
import dev.bulkhead.model.DeadLetter;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.routing.context.Beans;
import dev.bulkhead.routing.context.Headers;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.apache.camel.Exchange;

/** The beans of {@code routes/letter-topic.yaml}. */
public final class LetterTopicSteps {

    private static final int FORMAT = 1;
    private static final String BOOK = "postbook";
    private static final String NEWS = "letterNews";

    private final Job job;
    private final String topic;
    private final ReportCluster cluster;
    private final Warnings warnings;

    /** A streaming job may end while its timer is at it. */
    private final Semaphore turn = new Semaphore(1);

    /** An earlier process may have left some unsent. */
    private volatile boolean behind = true;

    private volatile boolean warned;

    public LetterTopicSteps(Beans beans, Job job, Supplier<Optional<StateStore>> store, Warnings warnings) {
        this.job = job;
        this.topic = job.topics().orElseThrow().letters().orElseThrow();
        this.cluster = new ReportCluster(job, job.topics().orElseThrow(), warnings);
        this.warnings = warnings;
        cluster.bind(beans, "bulkhead-letter-topic");
        beans.step("openLetterTopic", exchange -> turn.acquire());
        beans.step("findLetterNews", exchange -> find(exchange, store.get()));
        beans.step("draftLetter", exchange -> {
            exchange.setProperty(NEWS, exchange.getMessage().getBody());
            draft(exchange, true);
        });
        beans.step("draftLetterWithoutRow", exchange -> draft(exchange, false));
        beans.step("letterPosted", exchange -> book(exchange).posted(exchange.getProperty(NEWS, Postbook.News.class)));
        beans.step("lettersPosted", this::finish);
        beans.step("warnOfLetterTopic", this::warn);
        beans.step("closeLetterTopic", exchange -> turn.release());
    }

    public static boolean isWanted(Job job) {
        return job.topics().filter(topics -> topics.letters().isPresent()).isPresent();
    }

    /** Whether the topic may lack something although the letters have not changed. */
    public boolean isBehind() {
        return behind;
    }

    private void find(Exchange exchange, Optional<StateStore> store) throws Exception {
        behind = true;
        List<Postbook.News> due = List.of();
        if (store.isPresent()) {
            exchange.setProperty(BOOK, new Postbook(store.get(), topic));
            due = book(exchange).due();
        }
        if (!due.isEmpty()) {
            cluster.topics().provide(topic);
        }
        exchange.getMessage().setBody(due);
    }

    private void draft(Exchange exchange, boolean withRow) throws Exception {
        Postbook.News news = exchange.getProperty(NEWS, Postbook.News.class);
        String key = job.name() + "/" + news.id();
        if (news instanceof Postbook.Present present) {
            DeadLetter letter = present.stored().letter();
            Optional<RowValues> row = withRow ? present.stored().row() : Optional.empty();
            String text = Json.line(json -> {
                json.writeNumberField("format_version", FORMAT);
                json.writeStringField("job", job.name());
                LetterJson.writeFields(letter, row, json);
                json.writeBooleanField("data_too_large", !withRow);
            });
            cluster.address(exchange, topic, key, text)
                    .setHeader(Headers.TABLE, letter.table().toString());
        } else {
            cluster.address(exchange, topic, key, null);
        }
    }

    private void finish(Exchange exchange) throws Exception {
        if (exchange.getProperty(BOOK) != null) {
            book(exchange).record();
            behind = false;
            warned = false;
        }
    }

    private void warn(Exchange exchange) {
        Exception error = Beans.caught(exchange);
        try {
            if (exchange.getProperty(BOOK) != null) {
                book(exchange).record();
            }
        } catch (IOException sentAgain) {
            error.addSuppressed(sentAgain);
        }
        if (!warned) {
            warnings.warn("The topic " + topic + " has not got all dead letters yet: " + cluster.explain(error)
                    + " They are kept, and sent later.");
        }
        warned = true;
    }

    private static Postbook book(Exchange exchange) {
        return exchange.getProperty(BOOK, Postbook.class);
    }
}
