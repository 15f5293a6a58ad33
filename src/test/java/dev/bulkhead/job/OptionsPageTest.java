package dev.bulkhead.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.Connector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Generates {@code docs/options.md} from the declarations, and holds the file to it. */
class OptionsPageTest {

    private static final Path PAGE = Path.of("docs/options.md");

    private final StringBuilder page = new StringBuilder("""
            # Options

            <!-- Generated from the options' declarations by OptionsPageTest. -->

            The keys of a [job file](job-files.md), and of `--set`.
            """);

    @Test
    void thePageShowsTheDeclarations() throws IOException {
        section("The job", JobOptions.RULES);
        section("An entry of `source.tables`", TableOptions.RULES);
        for (Connector connector : Connectors.load(List.of()).all().stream()
                .sorted(Comparator.comparing(Connector::name))
                .toList()) {
            section(
                    "Only with the " + connector.name() + " connector",
                    connector
                            .sourceOptions()
                            .under("source")
                            .and(connector.sinkOptions().under("sink")));
        }
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(PAGE, page);
        }

        assertThat(PAGE)
                .as("The page is stale. Regenerate it with: bin/test quick -Dtest=OptionsPageTest -Dregenerate")
                .usingCharset(UTF_8)
                .hasContent(page.toString());
    }

    private void section(String title, OptionRules rules) {
        if (rules.options().isEmpty()) {
            return;
        }
        page.append("\n## " + title + "\n\n| Key | Default | Takes | Meaning |\n|---|---|---|---|\n");
        for (Option<?> option : rules.options()) {
            if (option.defaultValue() != null) {
                assertThat(Options.DEFAULTS.get(option))
                        .as("the default of " + option.key())
                        .isNotNull();
            }
            page.append(Stream.of(
                            "`" + option.key() + "`",
                            option.defaultValue() == null ? "" : "`" + option.defaultValue() + "`",
                            option.type().describe(),
                            meaning(option, rules))
                    .map(cell -> cell.replace("|", "\\|"))
                    .collect(joining(" | ", "| ", " |\n")));
        }
    }

    private static String meaning(Option<?> option, OptionRules rules) {
        StringBuilder meaning = new StringBuilder(option.description());
        if (!option.placeholders().isEmpty()) {
            meaning.append(option.placeholders().stream().collect(joining("}`, `${", " It may use `${", "}`.")));
        }
        rules.rules().stream()
                .filter(rule -> rule.option().equals(option))
                .forEach(rule -> meaning.append(" It " + rule.describe() + "."));
        return meaning.toString();
    }
}
