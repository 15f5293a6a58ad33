package dev.bulkhead.assist.talk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.assist.provider.Turn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HomeTest {
    private static final Clock CLOCK = Clock.fixed(Instant.parse("2026-03-01T10:00:00Z"), ZoneOffset.UTC);

    private Path folder;
    private Home home;
    private Transcripts transcripts;

    @BeforeEach
    void open(@TempDir Path base) {
        folder = base.resolve(".local/state/bulkhead");
        home = Home.of(Map.of("XDG_STATE_HOME", "relative", "HOME", base.toString()));
        transcripts = new Transcripts(home, CLOCK);
    }

    private Transcript save(Optional<Transcript> earlier, String request) throws IOException {
        return transcripts.save(earlier, List.of(Turn.user(request), Turn.model("Where to?")));
    }

    @Test
    void anyTextComesBackAndOnlyItsOwnerMayReadIt() throws IOException {
        Random random = new Random(13);
        for (int round = 0; round < 20; round++) {
            StringBuilder text = new StringBuilder("x");
            random.ints(200, 0, round % 2 == 0 ? 0x80 : 0x11000).forEach(text::appendCodePoint);
            Transcript saved = save(Optional.empty(), text.toString());

            assertThat(transcripts.find(saved.number())).contains(saved);
        }
        assertThat(Files.getPosixFilePermissions(folder)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThat(Files.getPosixFilePermissions(folder.resolve("conversation-1.json")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void twoWhoGoOnWithOneConversationBothKeepTheirTurns() throws IOException {
        Optional<Transcript> shared = Optional.of(save(Optional.empty(), "start"));

        assertThat(save(shared, "mine").number()).isEqualTo(1);
        assertThat(save(shared, "theirs").number()).isEqualTo(2);
        assertThat(transcripts.list(skipped -> {}))
                .extracting(Transcripts.Entry::title)
                .containsExactly("mine", "theirs");
    }

    @Test
    void aFileCutAnywhereIsToldAndSkipped() throws IOException {
        save(Optional.empty(), "café");
        String whole = Files.readString(folder.resolve("conversation-1.json")).strip();
        for (int length = 0; length < whole.length(); length++) {
            Files.writeString(folder.resolve("conversation-2.json"), whole.substring(0, length));
            List<String> skipped = new ArrayList<>();

            assertThat(transcripts.list(skipped::add)).hasSize(1);
            assertThat(skipped).singleElement().asString().contains("conversation-2.json is damaged (line ");
        }
    }

    @Test
    void theOldestMakesRoomButNeverANewerBulkheads() throws IOException {
        save(Optional.empty(), "old");
        for (int number = 2; number <= Transcripts.MAX_KEPT + 1; number++) {
            Files.copy(folder.resolve("conversation-1.json"), folder.resolve("conversation-" + number + ".json"));
        }
        Files.writeString(folder.resolve("conversation-1.json"), "{\"format\": 2}");

        save(Optional.empty(), "new");

        assertThat(transcripts.numbers()).hasSize(Transcripts.MAX_KEPT + 1).startsWith(1, 3);
        assertThatThrownBy(() -> transcripts.find(1)).hasMessageContaining("Use the newer Bulkhead");
    }

    @Test
    void factsHaveLimitsAndADamagedListIsNotOverwritten() throws IOException {
        Facts facts = new Facts(home);
        for (int number = 0; number < Facts.MAX_FACTS; number++) {
            assertThat(facts.remember("fact " + number)).isTrue();
        }
        assertThat(facts.remember("fact 1")).isFalse();
        assertThatThrownBy(() -> facts.remember("more")).hasMessageContaining("/forget one");
        assertThatThrownBy(() -> facts.remember("x".repeat(Facts.MAX_LENGTH + 1)))
                .hasMessageContaining("Shorten");

        String edited = "\uFEFF{\"format\": 1, \"facts\": \"no list\"}";
        Files.writeString(folder.resolve("facts.json"), edited);
        assertThatThrownBy(() -> facts.remember("more"))
                .hasMessageContaining("facts.json is damaged (facts is no list)");
        assertThat(Files.readString(folder.resolve("facts.json"))).isEqualTo(edited);

        Files.writeString(folder.resolve("facts.json"), edited.replace("\"no list\"", "[\"mended\"]"));
        assertThat(facts.all()).containsExactly("mended");
    }

    @Test
    void theHistoryKeepsTheLatestOnceEach() throws IOException {
        List<String> full = IntStream.range(0, LineHistory.MAX_ENTRIES)
                .mapToObj(number -> "line " + number)
                .toList();
        new TextList(home, "history").change(entries -> entries.addAll(full));
        LineHistory history = new LineHistory(home);

        history.add("line 5");
        history.add("two\nlines");
        history.add("x".repeat(LineHistory.MAX_LENGTH + 1));

        assertThat(history.all())
                .hasSize(LineHistory.MAX_ENTRIES)
                .doesNotHaveDuplicates()
                .startsWith("line 1")
                .endsWith("line 5", "two\nlines");
    }

    @Test
    void withoutAHomeNothingIsReadOrWritten() throws IOException {
        Facts facts = new Facts(Home.of(Map.of()));

        assertThat(facts.all()).isEmpty();
        assertThatThrownBy(() -> facts.remember("x")).hasMessageContaining("Set XDG_STATE_HOME or HOME");
    }
}
