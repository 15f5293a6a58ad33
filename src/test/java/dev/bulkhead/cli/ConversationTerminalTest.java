package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.assist.talk.Facts;
import dev.bulkhead.assist.talk.Home;
import dev.bulkhead.testing.ModelServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Conversations with a process of its own, on a real pseudo-terminal. */
class ConversationTerminalTest {
    private static final String CTRL_C = "\003";
    private static final String CTRL_D = "\004";
    private static final String UP = "\033OA";

    private final ModelServer model = new ModelServer();
    private final Map<String, String> environment = model.environment();

    @TempDir
    Path folder;

    @BeforeEach
    void home() {
        environment.put("XDG_STATE_HOME", folder.toString());
    }

    @AfterEach
    void close() {
        model.close();
    }

    private String lastSaid(int request) {
        await().until(() -> model.requests().size() > request);
        List<String> turns = model.requests().get(request).turns();
        return turns.get(turns.size() - 1);
    }

    @Test
    void editsRecallsPastesAndInterrupts() throws IOException {
        model.answer("One?", "Two?", "Three?").hang();
        try (PseudoTerminal terminal = new PseudoTerminal(folder, environment)) {
            terminal.enter("café's !! a\\b password=Tulip-4410-xq\001copy \r");
            assertThat(lastSaid(0)).contains("copy café's !! a\\b password=${");

            terminal.enter(UP + " again\r");
            assertThat(lastSaid(1))
                    .startsWith("copy café's !! a\\b password=${")
                    .endsWith("} again");

            terminal.enter("\033[200~two lines\r/quit\033[201~\r");
            assertThat(lastSaid(2)).isEqualTo("two lines\n/quit");

            terminal.enter("never sent" + CTRL_C);
            terminal.enter("slow\r");
            assertThat(lastSaid(3)).isEqualTo("slow");
            terminal.press(CTRL_C);
            terminal.see("error: ");

            new Facts(Home.of(environment)).remember("from another process");
            terminal.enter("/fac\t\r");
            terminal.see("1  from another process");

            terminal.enter(CTRL_D);
            terminal.see("exit 0");
        }
        assertThat(Files.readString(folder.resolve("bulkhead/history.json")))
                .contains("again", "slow")
                .doesNotContain("Tulip", "never sent");
    }

    @Test
    void ctrlCStopsAJobAndSigtermLeavesTheTerminalAsItWas() throws IOException {
        TestDatabase source = PostgresServer.shared().database();
        TestDatabase sink = PostgresServer.shared().database();
        source.execute("CREATE TABLE items (id int PRIMARY KEY); INSERT INTO items VALUES (1)");
        Files.writeString(
                folder.resolve("talk.yaml"), """
                mode: streaming
                source: {url: '%s', user: %s}
                sink: {url: '%s', user: %s}
                """.formatted(source.url(), source.user(), sink.url(), sink.user()));
        try (PseudoTerminal terminal = new PseudoTerminal(folder, environment)) {
            terminal.enter("/open talk.yaml\r");
            for (List<String> expected : List.of(List.of("1"), List.of("1", "2"))) {
                terminal.enter("/run\r");
                terminal.see("until Ctrl-C?");
                terminal.enter("y\r");
                await().ignoreExceptions()
                        .until(() ->
                                sink.rows("SELECT id FROM items ORDER BY id").equals(expected));
                terminal.press(CTRL_C);
                terminal.see("bulkhead drop talk.yaml");
                source.execute("INSERT INTO items SELECT max(id) + 1 FROM items");
            }
            terminal.enter("half a line");
            terminal.see("line");
            terminal.terminate();
            terminal.see("\033[?2004l");
            terminal.see(" icanon ");
        }
    }
}
