package dev.bulkhead.seatunnel;

import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Origin;
import dev.bulkhead.option.Value;
import dev.bulkhead.seatunnel.hocon.Hocon;
import dev.bulkhead.seatunnel.hocon.Texts;
import dev.bulkhead.seatunnel.hocon.Unreadable;
import dev.bulkhead.seatunnel.hocon.Variables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/** A job file of Apache SeaTunnel. */
public record SeaTunnelFile(Path path, String text, Texts texts, Variables variables) {

    private static final List<String> SECTIONS = List.of("env", "source", "transform", "sink");

    /** By its extension, or else by a section that no Bulkhead job could have. */
    public static boolean recognises(Path file, String text) {
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        if (name.endsWith(".yaml") || name.endsWith(".yml")) {
            return false;
        }
        return name.matches(".*\\.(conf|config|hocon)(\\.template)?")
                || Pattern.compile("(?m)^\\h*+source\\s*+(=\\s*+)?\\{|\"source\"\\s*+:\\s*+\\[")
                        .matcher(text)
                        .find();
    }

    /** The whole job. It is named {@code defaultName} unless the file names it. */
    public Translation job(String defaultName) {
        return translate((file, findings) -> {
            for (Value.Entry entry : file.root().entries()) {
                if (!SECTIONS.contains(entry.key())
                        && !entry.key().startsWith("env.")
                        && !file.isReferredTo(entry.key())) {
                    findings.mistake(new Mistake(
                            entry.origin(),
                            "unknown section " + entry.key().split("\\s", -1)[0] + "; a file has "
                                    + String.join(", ", SECTIONS)
                                    + ", and what these refer to as ${name} further down"));
                }
            }
            Env env = new Env(env(file, findings));
            Graph graph = new Graph(
                    plugins(file, "source", findings),
                    plugins(file, "transform", findings),
                    plugins(file, "sink", findings),
                    env);
            Keys flow = graph.translate();
            return env.name(defaultName).putAll(env.finish(flow)).putAll(flow);
        });
    }

    /** Only the job's name, so that its other variables need not be at hand. */
    public Translation name(String defaultName) {
        return translate((file, findings) -> Env.name(env(file, findings), defaultName));
    }

    private Translation translate(BiFunction<Hocon, Findings, Keys> reading) {
        Findings findings = new Findings(variables);
        try {
            return findings.with(reading.apply(new Hocon(path, text, texts), findings));
        } catch (Unreadable e) {
            findings.mistake(e.mistake());
            return findings.with(new Keys(Origin.NOWHERE));
        }
    }

    private static Block env(Hocon file, Findings findings) {
        List<Value.Entry> entries = new ArrayList<>();
        for (Value.Entry entry : file.root().entries()) {
            if (entry.key().startsWith("env.")) {
                entries.add(new Value.Entry(entry.key().substring("env.".length()), entry.value(), entry.origin()));
            } else if (entry.key().equals("env") && entry.value() instanceof Value.Mapping map) {
                entries.addAll(map.entries());
            } else if (entry.key().equals("env")) {
                throw new Unreadable(entry.origin(), "env must be a map, written as env { key = value }");
            }
        }
        return new Block("env", entries, Origin.line(1), findings);
    }

    /** A section holds blocks under their plugins' names, or is a list of maps that each have a {@code plugin_name}. */
    private static List<Block> plugins(Hocon file, String section, Findings findings) {
        List<Block> plugins = new ArrayList<>();
        for (Value.Entry entry : file.root().entries()) {
            if (entry.key().equals(section) && entry.value() instanceof Value.Mapping map) {
                map.entries()
                        .forEach(plugin -> plugins.add(
                                new Setting(plugin.key(), plugin.value(), plugin.origin(), findings).block()));
            } else if (entry.key().equals(section)) {
                for (Setting item : new Setting(section, entry.value(), entry.origin(), findings).items()) {
                    item.block()
                            .get("plugin_name")
                            .required("name the plugin")
                            .text()
                            .ifPresent(name ->
                                    plugins.add(new Setting(name, item.value(), item.line(), findings).block()));
                }
            }
        }
        if (plugins.isEmpty() && !section.equals("transform")) {
            findings.mistake(new Mistake(
                    Origin.NOWHERE, "the file has no " + section + "; write one as " + section + " { Jdbc { ... } }"));
        }
        return plugins;
    }
}
