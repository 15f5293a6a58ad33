package dev.bulkhead.assist.talk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.assist.talk.Message.Order;
import dev.bulkhead.assist.talk.Message.Request;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DialogueTest {
    private static Dialogue of(String input) {
        return of(input.getBytes(UTF_8));
    }

    private static Dialogue of(byte[] input) {
        return new Dialogue(new PlainKeyboard(new ByteArrayInputStream(input)), line -> {});
    }

    @Test
    void tellsCommandsFromRequestsAsWindowsSavesThem() {
        Dialogue dialogue = of("\uFEFF/SAVE  my job.yaml \r\n\r\n/data/in goes to the sink!!\r\nEXIT");

        assertThat(dialogue.next()).contains(new Order("/SAVE  my job.yaml", Verb.SAVE, "my job.yaml"));
        assertThat(dialogue.next()).contains(new Request("/data/in goes to the sink!!"));
        assertThat(dialogue.next()).contains(new Order("EXIT", Verb.QUIT, ""));
        assertThat(dialogue.next()).isEmpty();
    }

    @Test
    void refusesAMessageAndGoesOnWithTheNext() {
        Dialogue dialogue =
                of(("/rn\n/run now\n/forget\n" + "x".repeat(Keyboard.MAX_LENGTH + 50) + "\ncafé\nfine\n\"\"\"\nhalf")
                        .getBytes(ISO_8859_1));

        for (String cause : List.of("no such command", "Usage: /run", "Usage: /forget", "64000", "not UTF-8")) {
            assertThatThrownBy(dialogue::next).isInstanceOf(Refusal.class).hasMessageContaining(cause);
        }
        assertThat(dialogue.next()).contains(new Request("fine"));
        assertThatThrownBy(dialogue::next).hasMessageContaining("was not sent");
        assertThat(dialogue.next()).isEmpty();
    }

    @Test
    void aKeyIsOneMessage() {
        String key = "use -----BEGIN PRIVATE KEY-----\nQUJD\n/run\n-----END PRIVATE KEY-----";

        assertThat(of(key + "\n/show\n").next()).contains(new Request(key));
    }

    @Test
    void nothingWithinAFenceIsACommand() {
        List<String> parts = List.of("/run", "/quit", "exit", "y", "\n", " ", "\"", "\\", "!", "İ", "🚢");
        Random random = new Random(13);
        for (int round = 0; round < 500; round++) {
            StringBuilder text = new StringBuilder("/run");
            random.ints(random.nextInt(12), 0, parts.size()).forEach(at -> text.append(parts.get(at)));
            Dialogue dialogue = of("\"\"\"\n" + text + ".\n\"\"\"\n");

            assertThat(dialogue.next()).contains(new Request(text + "."));
            assertThat(dialogue.next()).isEmpty();
        }
    }

    @Test
    void onlyYesAgreesAndNoLineIsLost() {
        Dialogue dialogue = of("YES\n\nn\nyes, but without orders\n");

        assertThat(dialogue.confirm("?")).isTrue();
        assertThat(dialogue.confirm("?")).isFalse();
        assertThat(dialogue.confirm("?")).isFalse();
        assertThat(dialogue.confirm("?")).isFalse();
        assertThat(dialogue.next()).contains(new Request("yes, but without orders"));
        assertThat(dialogue.confirm("?")).isFalse();
    }
}
