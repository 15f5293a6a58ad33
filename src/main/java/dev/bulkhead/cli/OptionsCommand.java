package dev.bulkhead.cli;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.catalog.JobSchema;
import dev.bulkhead.job.catalog.OptionSection;
import dev.bulkhead.job.catalog.OptionsJson;
import dev.bulkhead.job.read.OptionCatalog;
import dev.bulkhead.json.Json;
import dev.bulkhead.option.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;

/** {@code options}: prints the keys of a job file, with those of the jars in {@code plugins/}. */
final class OptionsCommand implements Command {
    private static final String SCHEMA = "--schema";

    @Override
    public CommandSpec spec() {
        return Syntax.command("options", "Shows the keys of a job file, and their rules.")
                .addPositional(Syntax.argument(
                                0,
                                "PLUGIN",
                                "A connector, transform or provider; or job, source, sink, transform or datasource"
                                        + " for all of a kind.")
                        .arity("0..1")
                        .required(false)
                        .build())
                .addOption(Syntax.json())
                .addOption(Syntax.flag(SCHEMA, "Prints a JSON Schema of job files, for editors."));
    }

    @Override
    public int run(Call call) {
        OptionCatalog all = OptionCatalog.of(Connectors.load());
        Optional<String> name = Optional.ofNullable(call.arguments().matchedPositionalValue(0, null));
        if (call.arguments().hasMatchedOption(SCHEMA)) {
            if (name.isPresent()) {
                throw call.mistake("The schema is that of a whole job file, so " + SCHEMA + " takes no PLUGIN");
            }
            return call.print(JobSchema.of(all));
        }
        OptionCatalog chosen = name.map(given -> choose(all, given)).orElse(all);
        if (chosen.plugins().isEmpty()) {
            throw call.mistake("PLUGIN must be one of " + String.join(", ", all.names()));
        }
        if (call.wantsJson()) {
            return call.print(Json.line(json -> OptionsJson.write(chosen, json)));
        }
        List<String> lines = new ArrayList<>();
        for (OptionSection section : name.isPresent() ? OptionSection.inFull(chosen) : OptionSection.overview(all)) {
            describe(section, lines);
        }
        if (name.isEmpty()) {
            lines.add("bulkhead options PLUGIN shows all the keys of one of these:");
            for (OptionCatalog.Kind kind : OptionCatalog.Kind.values()) {
                wrap(
                        "  ",
                        kind.label() + ": " + String.join(", ", all.ofKind(kind).names()),
                        lines);
            }
        }
        return call.print(String.join("\n", lines));
    }

    private static OptionCatalog choose(OptionCatalog all, String name) {
        return Stream.of(OptionCatalog.Kind.values())
                .filter(kind -> kind.label().equalsIgnoreCase(name))
                .findFirst()
                .map(all::ofKind)
                .orElse(all.named(name));
    }

    private static void describe(OptionSection section, List<String> lines) {
        lines.add(OptionSection.plain(section.title()));
        for (Option<?> option : section.rules().options()) {
            lines.add("  " + option.key() + (option.defaultValue() == null ? "" : " = " + option.defaultValue()));
            wrap("      ", OptionSection.plain(section.meaning(option)), lines);
            wrap("      ", "Takes " + option.type().describe() + ".", lines);
        }
        lines.add("");
    }

    /** Breaks the text at spaces, for a window of 80 columns. */
    private static void wrap(String indent, String text, List<String> lines) {
        Pattern.compile("\\S.{0,73}(?=\\s|$)|\\S+")
                .matcher(text)
                .results()
                .forEach(line -> lines.add(indent + line.group()));
    }
}
