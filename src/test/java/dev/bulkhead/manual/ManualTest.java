package dev.bulkhead.manual;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.cli.CommandHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the manual's fenced blocks, as the Markdown has them now. {@link Treatment} says which are not run, and why. */
class ManualTest {

    @TempDir
    static Path folder;

    private static ManualServers servers;
    private static Desk desk;

    @BeforeAll
    static void start() throws IOException {
        desk = new Desk(folder);
        servers = new ManualServers();
    }

    @AfterAll
    static void stop() {
        desk.close();
        servers.close();
    }

    /** {@code -Dpage=kafka} narrows it to the blocks whose page and line contain that. */
    @TestFactory
    Stream<DynamicTest> everyBlockHolds() {
        List<Page> pages = Page.all();
        System.out.println("The manual's blocks: "
                + pages.stream()
                        .flatMap(page -> page.blocks().stream())
                        .collect(Collectors.groupingBy(
                                block -> Treatment.of(block).depth(), TreeMap::new, Collectors.counting())));
        return pages.stream()
                .flatMap(page -> page.blocks().stream()
                        .filter(block -> Treatment.of(block).depth() != Treatment.Depth.EXEMPT)
                        .filter(block -> Pattern.compile(System.getProperty("page", ""))
                                .matcher(block.toString())
                                .find())
                        .map(block -> DynamicTest.dynamicTest(
                                block + " is " + Treatment.of(block),
                                () -> assertThatCode(() -> test(page, block))
                                        .as(block.toString())
                                        .doesNotThrowAnyException())));
    }

    @Test
    void theAgentInConfigReachesTheJobBesideIt() throws Exception {
        try (Walkthrough walk = new Walkthrough(desk, servers, "")) {
            walk.collect(
                    Files.readString(Path.of("config/edge/job.yaml")),
                    Files.readString(Path.of("config/edge/agent.yaml")));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            yaml | paralelism: 2                          | paralelism
            yaml | source.tables: [{name: orders, where: nope}] | nope
            sh   | bulkhead check shop.yaml --quick       | --quick
            sh   | docker exec x -- bulkhead staus a.yaml | staus
            sh   | wget a                                 | not found
            sh   | curl ftp://example.com/a               | No server of the tests
            sql  | TABLE nope                             | nope
            json | {"a": 1,}                              | JSON
            java | Bulkhead.nope();                       | nope
            toml | a = 1                                  | nothing tests toml
            ''   | bulkhead run shop.yaml                 | Label it
            """)
    void aWrongExampleFails(String language, String text, String complaint) {
        Page page = Page.of(Path.of("wrong.md"), "```" + language + "\n" + text + "\n```\n");

        assertThatThrownBy(() -> test(page, page.blocks().get(0))).hasMessageContaining(complaint);
    }

    private static void test(Page page, Block block) throws Exception {
        boolean runs = Treatment.of(block).depth() == Treatment.Depth.RUN;
        if (block.language().equals("java")) {
            Snippets.compile(block, folder);
        } else if (block.language().equals("ini")) {
            Snippets.configure(block);
        } else if (runs) {
            run(page, block);
        } else if (block.isShell()) {
            Shell.commands(block)
                    .forEach(command -> Shell.calls(command).forEach(call -> CommandHost.parse(call, true)));
        } else if (block.isJob()) {
            try (Walkthrough walk = new Walkthrough(desk, servers, block.text())) {
                walk.validate(block.text());
            }
        } else {
            Snippets.validate(block);
        }
    }

    private static void run(Page page, Block block) throws Exception {
        String text = block.text();
        String shown = block.isShell()
                ? page.above(
                                block,
                                other -> other.isJob() && Treatment.of(other).depth() == Treatment.Depth.RUN)
                        .map(Block::text)
                        .orElse("")
                : "";
        try (Walkthrough walk = new Walkthrough(desk, servers, text + shown)) {
            if (block.isShell()) {
                walk.type(Shell.commands(block), shown);
            } else if (block.language().equals("sql")) {
                walk.execute(block);
            } else if (block.isAgent()) {
                walk.collect(Props.EDGE_JOB, block.has("^job:") ? text : Props.AGENT + text);
            } else if (block.has("type: edge")) {
                walk.collect(text, Props.AGENT + Props.INPUTS);
            } else if (block.isRoutes()) {
                walk.write("routes.yaml", text);
                runJob(walk, "routes: [routes.yaml, warehouse-route.yaml]\n");
            } else if (block.isDatasources()) {
                walk.write("logins.yaml", text);
                runJob(walk, "source.datasource: shop\nsink.datasource: warehouse\ndatasources.path: logins.yaml\n");
            } else {
                for (Block build : page.above(block, other -> other.has("^jar cf plugins/")).stream()
                        .toList()) {
                    walk.type(Shell.commands(build), "");
                }
                runJob(walk, text);
            }
        }
    }

    private static void runJob(Walkthrough walk, String job) throws Exception {
        walk.type(List.of("bulkhead run shop.yaml"), job);
    }
}
