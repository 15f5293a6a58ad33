package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.model.DataType;
import dev.bulkhead.plugin.SqlFunction;
import dev.bulkhead.plugin.Transform;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the plugins under {@code examples} as the manual says, and uses them in jobs. */
class ExamplePluginsTest {

    private static final AtomicInteger OPENED = new AtomicInteger();
    private static final AtomicInteger CLOSED = new AtomicInteger();

    private final TestDatabase source = PostgresServer.shared().database();
    private final TestDatabase sink = PostgresServer.shared().database();

    @TempDir
    Path folder;

    /** Returns its argument, and counts how often it is opened and closed. */
    public static final class Counted implements SqlFunction {
        @Override
        public String name() {
            return "counted";
        }

        @Override
        public DataType resultType(List<DataType> arguments) {
            return arguments.get(0);
        }

        @Override
        public void open(Transform.Input table) {
            OPENED.incrementAndGet();
        }

        @Override
        public String evaluate(List<String> arguments, Context context) {
            return arguments.get(0);
        }

        @Override
        public void close() {
            CLOSED.incrementAndGet();
        }
    }

    @AfterEach
    void forgetThePlugins() {
        System.clearProperty("bulkhead.plugins");
    }

    @Test
    void theExampleComputesAColumnAndEveryFunctionIsClosedWhenItFails() throws IOException {
        Path plugins = Files.createDirectories(folder.resolve("plugins"));
        String classes = folder.resolve("classes").toString();
        tool("javac", "-cp", "target/classes", "-d", classes, "examples/function/src/example/Phone.java");
        tool("jar", "cf", plugins + "/phone.jar", "-C", classes, ".", "-C", "examples/function/src", ".");
        Path services = Files.createDirectories(folder.resolve("counted/META-INF/services"));
        Files.writeString(services.resolve(SqlFunction.class.getName()), Counted.class.getName());
        tool("jar", "cf", plugins + "/counted.jar", "-C", folder + "/counted", ".");
        source.execute("""
                CREATE TABLE people (id int PRIMARY KEY, phone text, country char(2)); CREATE TABLE strangers (LIKE people INCLUDING ALL);
                INSERT INTO people VALUES (1, '030 / 1234', 'DE'), (2, '+1 (555) 0100', NULL), (3, NULL, 'FR');
                INSERT INTO strangers VALUES (1, '0123', 'ZZ')
                """);
        Path job = Files.writeString(folder.resolve("job.yaml"), """
                state.dir: %s
                multi_table.failure_policy: CONTINUE_OTHER_TABLES
                source: {url: '%s', user: %s}
                sink: {url: '%s', user: %s}
                transforms:
                  - {type: sql, query: 'SELECT id, counted(phone(phone)) AS phone FROM people'}
                """.formatted(
                        folder.resolve("state"), source.url(), source.user(), sink.url(), sink.user()));
        assertThat(Invocation.of("check", job).expect(2).err()).contains("function COUNTED does not exist");

        System.setProperty("bulkhead.plugins", plugins.toString());
        Invocation run = Invocation.of("run", job).expect(3);

        assertThat(sink.rows("SELECT coalesce(phone, '-') FROM people ORDER BY id"))
                .containsExactly("+49301234", "+15550100", "-");
        assertThat(run.out() + run.err()).contains("strangers", "function PHONE failed", "no calling code");
        assertThat(OPENED.get()).isGreaterThanOrEqualTo(2).isEqualTo(CLOSED.get());
    }

    @Test
    void theExampleSinkTakesRowsAndBlamesNoTableForItsFile() throws IOException {
        Path plugins = Files.createDirectories(folder.resolve("plugins"));
        String classes = folder.resolve("classes").toString();
        String sources = "examples/connector/src";
        tool(
                "javac",
                "-cp",
                "target/classes",
                "-d",
                classes,
                sources + "/example/Diary.java",
                sources + "/example/DiaryConnector.java");
        tool("jar", "cf", plugins + "/diary.jar", "-C", classes, ".", "-C", sources, ".");
        System.setProperty("bulkhead.plugins", plugins.toString());
        source.execute(
                "CREATE TABLE people (id int PRIMARY KEY, name text); INSERT INTO people VALUES (1, 'Ada'), (2, NULL)");
        Path job = Files.writeString(
                folder.resolve("job.yaml"), """
                state.dir: %s
                job.retry.times: 0
                multi_table.failure_policy: CONTINUE_OTHER_TABLES
                source: {url: '%s', user: %s}
                sink.type: diary
                """.formatted(folder.resolve("state"), source.url(), source.user()));
        Path diary = folder.resolve("out/diary.txt");

        assertThat(Invocation.of("check", job).expect(2).err()).contains("sink.file is required");
        assertThat(Invocation.of("run", job, "--set", "sink.file=" + diary)
                        .expect(1)
                        .err())
                .contains("Make sink.file writable");
        Files.createDirectory(diary.getParent());
        Invocation.of("run", job, "--set", "sink.file=" + diary).expect(0);

        assertThat(Files.readAllLines(diary))
                .containsExactly(
                        "public.people insert {\"id\":1,\"name\":\"Ada\"}",
                        "public.people insert {\"id\":2,\"name\":null}");
    }

    private static void tool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }
}
