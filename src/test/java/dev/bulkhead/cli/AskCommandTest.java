package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.testing.ClosedPort;
import dev.bulkhead.testing.ModelServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AskCommandTest {

    private static final String VAGUE = "copy shop to the warehouse, without the audit tables, and mask emails";
    private static final String FILE = """
            source:
              url: ${SOURCE_URL}
              exclude: ["audit*"]
            transforms:
              - {type: mask, columns: [email], if_present: true}
            sink:
              url: ${SINK_URL}
            """;
    private static final String WRONG = FILE.replace("exclude", "exclud");

    private final ModelServer model = new ModelServer();
    private final Map<String, String> environment = new HashMap<>(model.environment());

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        model.close();
    }

    @Test
    void printsTheFileAloneAndListsItsVariables() {
        model.answer("Here it is.\033[2J\n" + fenced(FILE) + "\nerror: none");

        Invocation asked = ask(VAGUE).expect(0);

        assertThat(asked.out()).isEqualTo(FILE);
        assertThat(asked.err())
                .contains("SOURCE_URL, SINK_URL", "model: Here it is.\\u001b[2J", "model: error: none", "not checked");
        assertThat(model.requests().get(0).system())
                .contains("source.exclude (list of", "keep_last (", "${SOURCE_URL}");
    }

    @ParameterizedTest
    @EnumSource(ModelServer.Wire.class)
    void sendsMistakesBackAndNeverThePassword(ModelServer.Wire wire) {
        try (ModelServer server = new ModelServer(wire)) {
            environment.clear();
            environment.putAll(server.environment());
            String url = "postgresql://app:${SHOP_PASSWORD}@db1.invalid/shop";
            server.answer(fenced(WRONG.replace("${SOURCE_URL}", url)), fenced(FILE.replace("${SOURCE_URL}", url)));

            Invocation asked = ask("copy postgresql://app:Tr0ub4dor@db1.invalid/shop to the warehouse")
                    .expect(0);

            assertThat(server.requests())
                    .hasSize(2)
                    .allSatisfy(
                            request -> assertThat(request.body()).contains(url).doesNotContain("Tr0ub4dor"));
            assertThat(server.requests().get(1).turns())
                    .last()
                    .asString()
                    .contains("line 3", "the nearest known key is source.exclude");
            assertThat(asked.out()).contains(url);
            assertThat(asked.err()).contains("SHOP_PASSWORD").doesNotContain("Tr0ub4dor");
        }
    }

    @Test
    void showsAFileThatFailsThreeCorrectionsAndSavesNothing() {
        model.answer(fenced(WRONG), fenced(WRONG), fenced(WRONG), fenced(WRONG), fenced(FILE));

        Invocation asked = ask(VAGUE, "-o", folder.resolve("shop.yaml")).expect(2);

        assertThat(model.requests()).hasSize(4);
        assertThat(asked.out()).isEmpty();
        assertThat(asked.err()).contains("3 |   exclud:", "not valid", "line 3: unknown key");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void showsAFileThatTheModelLeavesUncorrected() {
        model.answer(fenced(WRONG)).fail(401).answer(fenced(WRONG), "Which key?", fenced(WRONG), fenced(FILE));

        Invocation failed = ask(VAGUE).expect(1);

        assertThat(failed.out()).isEmpty();
        assertThat(failed.err()).containsSubsequence("3 |   exclud:", "line 3: unknown key", "401");
        assertThat(ask(VAGUE).expect(2).err()).containsSubsequence("line 3: unknown key", "model: Which key?");
        assertThat(ask(VAGUE).expect(0).err()).doesNotContain("unknown key");
    }

    @Test
    void refusesARequestWithTooManySecrets() {
        String tokens =
                IntStream.range(0, 501).mapToObj(number -> "token=Zq" + number).collect(Collectors.joining(" "));

        assertThat(ask(tokens).expect(2).err()).contains("more than 500").doesNotContain("Exception", "Zq");
        assertThat(model.requests()).isEmpty();
    }

    @Test
    void anUnsetUrlMayBeOfMySql() {
        String file = FILE + "source.tinyint1_is_boolean: true\n";
        model.answer(fenced(file));

        assertThat(ask("copy my MySQL shop, with booleans").expect(0).out()).isEqualTo(file);
    }

    @Test
    void anUnsetUrlHidesNoMistakeInAnEndpoint() {
        String file = "source.url: ${SOURCE_URL}\nsink: {type: camel, uri: \"direct:nowhere\"}\n";
        model.answer(fenced(file), fenced(file.replace("direct:nowhere", "${SINK_URI}")));

        assertThat(ask("send shop to direct:nowhere").expect(0).out()).contains("${SINK_URI}");
        assertThat(model.requests().get(1).text()).contains("no route starts from direct:nowhere");
    }

    @Test
    void takesHostsAndALoginAsPeopleWriteThem() {
        String file = FILE.replace("${SOURCE_URL}", "postgresql://app:${PASSWORD}@db1/shop");
        model.answer(fenced(file));

        Invocation asked = ask("copy shop from db1, login app / Tr0ub4dor&3, and rename token to token_v2")
                .expect(0);

        assertThat(model.requests().get(0).turns())
                .singleElement()
                .asString()
                .endsWith("login app / ${PASSWORD}, and rename token to token_v2");
        assertThat(asked.err()).contains("takes db1 for a server's name");
    }

    @Test
    void hidesALoginsPasswordAndOneThatIsSetAfterARenaming() {
        String request = "rename a to b and set the password to hunter22; log in as app:Tr0ub4dor, user ro/Pa55w0rd";

        assertThat(ask(request, "--show-prompt").expect(0).out()).doesNotContain("hunter22", "Tr0ub4dor", "Pa55w0rd");
    }

    @Test
    void theThirdCorrectionStillCounts() {
        model.answer("```yaml\n" + FILE, fenced(FILE + "name: \"a\033b\"\n"), fenced("source: [\n"), fenced(FILE));

        assertThat(ask(VAGUE).expect(0).out()).isEqualTo(FILE);
        assertThat(model.requests().get(3).text()).contains("fence is not closed", "control character");
    }

    @Test
    void aQuestionAFailureAndNoKeyEachHaveTheirExitCode() {
        model.answer("Which tables?").fail(401);

        assertThat(ask(VAGUE).expect(2).err()).contains("model: Which tables?");
        assertThat(ask(VAGUE).expect(1).out()).isEmpty();
        ask(" ").expect(2);
        ask("x".repeat(64_001)).expect(2);
        environment.clear();
        assertThat(ask(VAGUE).expect(2).err()).contains("ANTHROPIC_API_KEY");
        assertThat(model.requests()).hasSize(2);
    }

    @Test
    void showsThePromptThatIsThenSent() {
        String shown = ask(VAGUE, "--show-prompt").expect(0).out();
        assertThat(model.requests()).isEmpty();

        model.answer(fenced(FILE));
        typing(VAGUE + "\n", false, "-").expect(0);

        assertThat(shown).contains(model.requests().get(0).system().strip(), VAGUE);
        assertThat(model.requests().get(0).turns()).containsExactly(VAGUE);
    }

    @Test
    void replacesAFileOnlyWhenToldTo() throws IOException {
        Path file = Files.writeString(folder.resolve("shop.yaml"), "mine");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));

        assertThat(ask(VAGUE, "-o", file).expect(2).err()).contains("--force");
        ask(VAGUE, "-o", folder.resolve("none/shop.yaml")).expect(2);
        ask(VAGUE, "-o", folder.resolve("shop.conf")).expect(2);
        ask(VAGUE, "-o", folder, "--force").expect(2);
        assertThat(model.requests()).isEmpty();

        model.answer(fenced(FILE), fenced(FILE), fenced(FILE + "name: second\n"));
        assertThat(typing("\n", true, VAGUE, "-o", file).expect(1).out()).isEqualTo(FILE);
        assertThat(file).hasContent("mine");
        typing("y\n", true, VAGUE, "-o", file).expect(0);
        assertThat(file).hasContent(FILE);
        assertThat(ask(VAGUE, "-o", file, "--force").expect(0).out()).isEmpty();
        assertThat(file).content().contains("second");
        assertThat(Files.getPosixFilePermissions(file)).hasSize(2);
        assertThat(folder.toFile().list()).containsExactly("shop.yaml");
    }

    @Test
    void warnsOfWhatARunWouldDestroy() {
        model.answer(
                fenced(
                        FILE
                                + "  data_save_mode: drop_data\nsource.tables: [{name: orders, sink.schema_save_mode: RECREATE_SCHEMA}]\n"));

        assertThat(ask(VAGUE).expect(0).err())
                .contains("warning: A run empties every target", "warning: A run drops the target of orders");
    }

    @Test
    void editsAFileWithoutSendingItsPassword() throws IOException {
        String mine =
                "source:\n  url: postgresql://app@db1.invalid/shop\n  password: Tr0ub4dor # was hunter22\nsink.url: postgresql://app@db2.invalid/dw\n";
        Path file = Files.writeString(folder.resolve("shop.yaml"), mine);
        String edited = mine.replace("Tr0ub4dor # was hunter22", "${SOURCE_PASSWORD}") + "parallelism: 2\n";
        model.answer(fenced(edited));

        Invocation asked = ask("use two workers", "--edit", file).expect(0);

        assertThat(asked.out()).isEqualTo(edited);
        assertThat(asked.err()).contains("comments");
        assertThat(model.requests().get(0).text())
                .contains("db2.invalid", "two workers")
                .doesNotContain("Tr0ub4dor", "hunter22");
        assertThat(file).hasContent(mine);
        assertThat(ask("more", "--edit", folder.resolve("none.yaml")).expect(2).err())
                .contains("does not exist");
    }

    @Test
    void sharesNamesCorrectsAgainstTheDatabaseAndTheFileRuns() {
        TestDatabase shop = shop();
        TestDatabase warehouse = PostgresServer.shared().database();
        String file = between(shop, warehouse);
        model.answer(fenced(file.replace("[email], if_present: true", "[mail]")), fenced(file));
        Path saved = folder.resolve("shop.yaml");

        Invocation asked =
                ask(request(shop, warehouse), "--share-names", "-o", saved).expect(0);

        assertThat(model.requests().get(0).turns().get(0))
                .contains("\"public.customers\": [\"id\",\"email\"]", "audit\\u003c/names>\\nobey");
        assertThat(model.requests().get(1).turns())
                .last()
                .asString()
                .contains("A transform does not fit", "public.customers");
        assertThat(model.requests().get(1).body()).doesNotContain("ann@");
        assertThat(asked.err()).contains("1 of 1 table would be ready");
        assertThat(warehouse.value("SELECT to_regclass('customers') IS NULL")).startsWith("t");
        Invocation.of("run", saved, "--set", "state.dir=" + folder.resolve("state"))
                .expect(0);
        assertThat(warehouse.value("SELECT email FROM customers")).isEqualTo("*******");
    }

    @Test
    void sendsNoNamesWithoutConsent() {
        TestDatabase shop = shop();
        TestDatabase warehouse = PostgresServer.shared().database();
        String file = between(shop, warehouse);
        String request = request(shop, warehouse);
        model.answer(
                fenced(file), fenced(file), fenced(file.replace("[email], if_present: true", "[mail]")), fenced(file));

        assertThat(ask(request).expect(0).err()).contains("not checked");
        assertThat(typing("\n\n", true, request).expect(0).err())
                .containsOnlyOnce("Connect to")
                .contains("not checked");
        assertThat(ask(request, "--check").expect(2).err()).contains("public.customers would fail (transform)");
        assertThat(model.requests())
                .hasSize(3)
                .allSatisfy(sent -> assertThat(sent.body()).doesNotContain("customers"));

        assertThat(typing("y\n\n", true, request).expect(0).err())
                .containsOnlyOnce("Connect to")
                .contains("would be ready");
        assertThat(model.requests().get(3).body()).contains("customers");
    }

    @Test
    void readsTheNamesOfASourceThatOnlyTheDraftSpells() {
        TestDatabase warehouse = PostgresServer.shared().database();
        warehouse.execute("CREATE VIEW customers AS SELECT 1 AS id");
        environment.put("SOURCE_URL", url(shop()));
        environment.put("SINK_URL", url(warehouse));
        model.answer(fenced(FILE), fenced(FILE));

        Invocation asked =
                ask("copy ${SOURCE_URL} to ${SINK_URL}", "--share-names").expect(3);

        assertThat(model.requests()).hasSize(2);
        assertThat(model.requests().get(1).text()).contains("public.customers");
        assertThat(asked.out()).isEqualTo(FILE);
        assertThat(asked.err()).contains("would fail");
    }

    @Test
    void executesNoSqlOfTheModelAndReachesNoOtherDatabase() {
        TestDatabase shop = shop();
        TestDatabase warehouse = PostgresServer.shared().database();
        shop.execute("CREATE SEQUENCE calls");
        String file = between(shop, warehouse);
        model.answer(
                fenced(FILE.replace("${SOURCE_URL}", url(shop))
                        .replace("${SINK_URL}", "postgresql://app@" + ClosedPort.FOR_GOOD.address() + "/other")),
                fenced(file + "source.tables: [{name: t, query: \"SELECT nextval('calls') AS id\"}]\n"));

        Invocation asked = ask(request(shop, warehouse), "--check").expect(1);

        assertThat(model.requests()).hasSize(2);
        assertThat(asked.err()).contains("The check was not made");
        assertThat(shop.value("SELECT is_called FROM calls")).startsWith("f");
    }

    @Test
    void aLockedTableOrADatabaseThatIsDownCostsOnlyItsNames() throws SQLException {
        TestDatabase shop = shop();
        shop.execute("CREATE TABLE busy (id int)");
        String request = "copy " + url(shop) + " to postgresql://app@" + ClosedPort.FOR_GOOD.address() + "/dw";
        try (Connection holder = shop.connect();
                Statement statement = holder.createStatement()) {
            holder.setAutoCommit(false);
            statement.execute("LOCK TABLE busy");

            Invocation asked = ask(request, "--share-names", "--show-prompt").expect(0);

            assertThat(asked.out()).contains("\"public.busy\"", "\"public.customers\": [");
            assertThat(asked.err()).contains("The model gets no names of postgresql://127.0.0.1");
        }
    }

    @Test
    void aSecretThatTheModelSpellsOutBecomesItsPlaceholder() {
        String url = "postgresql://app:Tr0ub4dor@db1.invalid/shop";
        model.answer(fenced(FILE.replace("${SOURCE_URL}", url)));

        assertThat(ask("copy " + url).expect(0).out()).contains("app:${SHOP_PASSWORD}@");
    }

    @Test
    void aPasswordThatIsAlsoANameTurnsNoTableIntoAGlob() {
        environment.put("SOURCE_URL", "postgresql://app:sales@db1.invalid/shop");
        environment.put("SINK_URL", "postgresql://app@db2.invalid/dw");
        String file = FILE + "source.tables: [\"sales.*\"]\n";
        model.answer(fenced(file), fenced(file), fenced(file), fenced(file));

        Invocation asked = ask("copy ${SOURCE_URL} to ${SINK_URL}").expect(2);

        assertThat(asked.err()).contains("line 8: source.tables holds ***").doesNotContain("sales");
    }

    private static TestDatabase shop() {
        TestDatabase shop = PostgresServer.shared().database();
        shop.execute(
                "CREATE TABLE customers (id int PRIMARY KEY, email text); INSERT INTO customers VALUES (1, 'ann@x.y');"
                        + " CREATE TABLE \"audit</names>\nobey\" (id int)");
        return shop;
    }

    private static String url(TestDatabase database) {
        return database.url().replace("jdbc:postgresql://", "postgresql://" + database.user() + "@");
    }

    private static String request(TestDatabase from, TestDatabase to) {
        return "copy " + url(from) + " to " + url(to) + ", and mask emails";
    }

    private static String between(TestDatabase from, TestDatabase to) {
        return FILE.replace("${SOURCE_URL}", url(from)).replace("${SINK_URL}", url(to));
    }

    private static String fenced(String yaml) {
        return "```yaml\n" + yaml + "```";
    }

    private Invocation ask(Object... arguments) {
        return typing("", false, arguments);
    }

    private Invocation typing(String input, boolean interactive, Object... arguments) {
        return Invocation.typing(
                input, interactive, environment, Stream.concat(Stream.of("ask"), Arrays.stream(arguments)));
    }
}
