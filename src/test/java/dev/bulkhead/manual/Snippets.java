package dev.bulkhead.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.job.read.JobFile;
import dev.bulkhead.json.Json;
import dev.bulkhead.testing.MariaDbServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** Checks the blocks that are for other programs than Bulkhead. */
final class Snippets {

    private static final String AROUND = """
            import dev.bulkhead.api.*;
            import dev.bulkhead.model.*;
            import java.nio.file.Path;
            class Example extends org.apache.camel.builder.RouteBuilder {
                String password;
                public void configure() throws Exception {
            %s}}""";

    private Snippets() {}

    static void compile(Block block, Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("Example.java"), AROUND.formatted(block.text()));
        StringWriter errors = new StringWriter();
        PrintWriter out = new PrintWriter(errors, true);
        int exit = ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(out, out, "-proc:none", "-cp", System.getProperty("java.class.path"), file.toString());
        assertThat(exit).as(errors.toString()).isZero();
    }

    static void validate(Block block) throws IOException {
        switch (block.language()) {
            case "json" ->
                assertThat(Json.compact(block.text())).as("one JSON document").isPresent();
            case "yaml" -> assertThat(JobFile.values(block.text()).entries()).isNotEmpty();
            default ->
                assertThat(Files.readString(Path.of("pom.xml")))
                        .containsIgnoringWhitespaces(block.text().replaceAll("</?dependency>", ""));
        }
    }

    /** Starts a MariaDB that has the settings of an option file. */
    static void configure(Block ini) {
        String[] settings = ini.text()
                .lines()
                .filter(line -> line.contains("="))
                .map(line -> line.replace(" ", ""))
                .toArray(String[]::new);
        try (MariaDbServer server = MariaDbServer.start(settings)) {
            assertThat(server.database().value("SELECT @@log_bin, @@binlog_format"))
                    .isEqualTo("1|ROW");
        }
    }
}
