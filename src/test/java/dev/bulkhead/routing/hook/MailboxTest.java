package dev.bulkhead.routing.hook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.model.JobEvent;
import dev.bulkhead.model.JobStatus;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class MailboxTest {

    private static JobEvent event(JobEvent.Type type) {
        return new JobEvent(type, "shop", Instant.EPOCH, null, "", 0, null, JobStatus.RUNNING);
    }

    @Test
    void aListenerThatHangsHoldsUpNeitherTheJobNorItsEnd() {
        List<String> warnings = new CopyOnWriteArrayList<>();
        Mailbox mailbox =
                new Mailbox("It", any -> true, event -> new CountDownLatch(1).await(), warnings::add, String::valueOf);
        mailbox.open();

        for (int count = 0; count < Mailbox.MOST_EVENTS + 5; count++) {
            mailbox.post(event(JobEvent.Type.TABLE_DONE));
        }
        mailbox.end(event(JobEvent.Type.JOB_ENDED), true);
        mailbox.close(System.nanoTime());

        assertThat(warnings)
                .satisfiesExactly(
                        first -> assertThat(first).contains("events behind"),
                        second -> assertThat(second).contains("still at work", "has missed"));
    }
}
