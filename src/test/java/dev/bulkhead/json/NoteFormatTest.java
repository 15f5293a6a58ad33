package dev.bulkhead.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.model.Refusal;
import org.junit.jupiter.api.Test;

class NoteFormatTest {

    private static final NoteFormat FORMAT = new NoteFormat(1, "the offsets");

    private static long offset(String body) {
        return FORMAT.read(body, json -> json.get("offset").number());
    }

    @Test
    void readsWhatItHasWritten() {
        String body = FORMAT.write(json -> json.writeNumberField("offset", 7));

        assertThat(body).isEqualTo("{\"format\":1,\"offset\":7}");
        assertThat(offset(body)).isEqualTo(7);
    }

    @Test
    void refusesALaterVersion() {
        assertThatThrownBy(() -> offset("{\"format\":2,\"offset\":7}"))
                .isInstanceOf(Refusal.class)
                .hasMessage("a later version of Bulkhead has recorded the offsets");
    }

    @Test
    void refusesADamagedNote() {
        assertThatThrownBy(() -> offset("{\"format\":1,\"off"))
                .isInstanceOf(Refusal.class)
                .hasMessage("the journal's record of the offsets cannot be read");
    }
}
