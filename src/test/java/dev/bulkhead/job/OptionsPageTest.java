package dev.bulkhead.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.job.catalog.JobSchema;
import dev.bulkhead.job.catalog.OptionSection;
import dev.bulkhead.job.read.OptionCatalog;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Generates {@code docs/options.md} and the JSON Schema from the declarations, and holds the files to them. */
class OptionsPageTest {

    private final OptionCatalog catalog = OptionCatalog.of(Connectors.load(List.of()));

    @Test
    void thePageShowsTheDeclarations() throws IOException {
        String head = """
                # Options

                <!-- Generated from the options' declarations by OptionsPageTest. -->

                The keys of a [job file](job-files.md), and of `--set`. [`bulkhead options`](commands.md#options) prints them too.
                """;

        hold(
                "docs/options.md",
                head
                        + OptionSection.overview(catalog).stream()
                                .map(OptionsPageTest::table)
                                .collect(joining()));
    }

    @Test
    void soDoesTheSchema() throws IOException {
        hold("docs/job.schema.json", JobSchema.of(catalog));
    }

    private static void hold(String file, String content) throws IOException {
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(Path.of(file), content);
        }
        assertThat(Path.of(file))
                .as("The file is stale. Regenerate it with: bin/test quick -Dtest=OptionsPageTest -Dregenerate")
                .usingCharset(UTF_8)
                .hasContent(content);
    }

    private static String table(OptionSection section) {
        StringBuilder table = new StringBuilder(
                "\n## " + section.title() + "\n\n| Key | Default | Takes | Meaning |\n|---|---|---|---|\n");
        for (Option<?> option : section.rules().options()) {
            if (option.defaultValue() != null) {
                assertThat(Options.DEFAULTS.get(option))
                        .as("the default of " + option.key())
                        .isNotNull();
            }
            table.append(Stream.of(
                            "`" + option.key() + "`",
                            option.defaultValue() == null ? "" : "`" + option.defaultValue() + "`",
                            option.type().describe(),
                            section.meaning(option))
                    .map(cell -> cell.replace("|", "\\|"))
                    .collect(joining(" | ", "| ", " |\n")));
        }
        return table.toString();
    }
}
