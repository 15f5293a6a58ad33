package dev.bulkhead.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CancellationTest {

    private final List<String> events = new ArrayList<>();
    private final Cancellation cancellation = new Cancellation(() -> events.add("quit"));

    @Test
    void theStopCommandCancelsAndNeverQuits() {
        List<String> happened = new ArrayList<>();
        Cancellation asked = new Cancellation(() -> happened.add("quit"));
        asked.onRequest(() -> happened.add("cancel"));

        asked.ask();
        asked.ask();

        assertThat(happened).containsExactly("cancel");
    }

    @Test
    void quitsAtOnceWhileThereIsNothingToWindUp() {
        cancellation.request();

        assertThat(events).containsExactly("quit");
    }

    @Test
    void anEarlyRequestAndItsEchoCancelTheJobOnce() {
        cancellation.defer();
        cancellation.request();
        cancellation.request();
        cancellation.onRequest(() -> events.add("cancel"));

        assertThat(events).containsExactly("cancel");
    }
}
