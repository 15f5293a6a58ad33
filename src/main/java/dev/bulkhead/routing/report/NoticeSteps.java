package dev.bulkhead.routing.report;

import dev.bulkhead.engine.JobRun;
import dev.bulkhead.engine.watch.Notice;
import dev.bulkhead.engine.watch.NoticeJson;
import dev.bulkhead.engine.watch.Outbox;
import dev.bulkhead.job.NotifySpec;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.routing.context.Beans;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import org.apache.camel.Exchange;

/** The beans of {@code routes/notify.yaml}. */
public final class NoticeSteps {

    /** How long a job that has ended waits for its receiver. */
    private static final Duration FAREWELL = Duration.ofSeconds(3);

    private static final String NOTICE = "notice";

    private final JobRun run;
    private final Outbox outbox;
    private final NotifySpec spec;
    private final Semaphore turn = new Semaphore(1, true);
    private volatile boolean failing;
    private volatile boolean leaving;
    private volatile boolean toldEnding;
    private volatile boolean gone;

    public NoticeSteps(Beans beans, JobRun run, NotifySpec spec) {
        this.run = run;
        this.outbox = run.outbox().orElseThrow();
        this.spec = spec;
        Optional<Webhook> webhook = spec.webhook().map(Webhook::new);
        beans.step("draftNotice", this::draft);
        beans.condition("hasNotice", exchange -> exchange.getProperty(NOTICE) != null);
        beans.condition("hasWebhook", exchange -> webhook.isPresent());
        beans.step(
                "postNotice",
                exchange -> webhook.orElseThrow().post(exchange.getMessage().getBody(String.class)));
        beans.step("noticeSent", exchange -> sent(exchange.getProperty(NOTICE, Notice.class)));
        beans.step("noticeFailed", exchange -> warn(reason(Beans.caught(exchange))));
        beans.step("endNotice", exchange -> turn.release());
    }

    /** Sends the last message, and gives a receiver that hangs only a moment. */
    public void tellEnding(BiConsumer<String, Object> send) throws InterruptedException {
        leaving = true;
        Thread messenger = Daemon.thread("bulkhead-notify", () -> send.accept("direct:notify", ""));
        messenger.start();
        messenger.join(FAREWELL.toMillis());
        gone = true;
        if (!toldEnding && run.share().tellsEnd()) {
            run.warnings().warn("The receiver at notify.to has not taken the news of the job's end.");
        }
    }

    private void draft(Exchange exchange) {
        turn.acquireUninterruptibly();
        JobReport report = run.report();
        boolean forJob = report.status() == JobStatus.RUNNING
                ? run.share().leads()
                : run.share().tellsEnd();
        (forJob ? outbox.draft(report, run.lookout().retainedLogBytes()) : outbox.draftOfTables(report.job()))

                // An ending may still turn into a failure while the job's last steps run.
                .filter(notice -> !toldEnding && (leaving || notice.ending().isEmpty()))
                .ifPresent(notice -> {
                    exchange.setProperty(NOTICE, notice);
                    exchange.setProperty("receiver", spec.to());
                    exchange.getMessage().setBody(NoticeJson.of(notice) + "\n");
                });
    }

    private void sent(Notice notice) {
        outbox.delivered(notice);
        toldEnding = notice.ending().isPresent();
        failing = false;
    }

    private void warn(String reason) {
        if (!failing && !gone) {
            run.warnings()
                    .warn("A notification could not be sent (" + reason
                            + "). Check notify.to; the job keeps trying while it runs.");
        }
        failing = true;
    }

    /** Another's message may spell the URI, and its secret, in a way that would not be hidden. */
    private static String reason(Exception error) {
        return error instanceof Webhook.Declined
                ? String.valueOf(error.getMessage())
                : error.getClass().getSimpleName();
    }
}
