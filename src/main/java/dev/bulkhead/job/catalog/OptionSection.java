package dev.bulkhead.job.catalog;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.job.read.OptionCatalog;
import dev.bulkhead.job.read.TransformOptions;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Keys that people read together, under a heading. Its texts are in Markdown. */
public record OptionSection(String title, OptionRules rules) {

    /** Every key of the catalog once. */
    public static List<OptionSection> overview(OptionCatalog catalog) {
        return of(catalog, OptionCatalog.Plugin::own);
    }

    /** All the keys that each plugin takes, also those that it shares with others. */
    public static List<OptionSection> inFull(OptionCatalog catalog) {
        return of(catalog, OptionCatalog.Plugin::all);
    }

    private static List<OptionSection> of(OptionCatalog catalog, Function<OptionCatalog.Plugin, OptionRules> keys) {
        List<OptionSection> sections = new ArrayList<>();
        for (OptionCatalog.Plugin plugin : catalog.plugins()) {
            if (plugin.kind() == OptionCatalog.Kind.JOB) {
                add("The job", "", keys.apply(plugin), sections);
            } else {
                String kind = plugin.kind() == OptionCatalog.Kind.DATASOURCE
                        ? "provider"
                        : plugin.kind().label();
                String name = "the " + plugin.name() + " " + kind;
                add("The " + plugin.name() + " " + kind, " in " + name, keys.apply(plugin), sections);
            }
        }
        return sections;
    }

    private static void add(String title, String place, OptionRules rules, List<OptionSection> sections) {
        if (!rules.options().isEmpty()) {
            sections.add(new OptionSection(title, rules));
        }
        for (Option<?> option : rules.options()) {
            ValueType<?> type = option.type();
            String inner =
                    (type instanceof ValueType.ListOf<?> ? "An entry of `" : "The keys of `") + option.key() + "`";
            while (type instanceof ValueType.ListOf<?> list) {
                type = list.element();
            }
            if (type instanceof ValueType.Group group) {
                add(inner + place, place, group.rules(), sections);
            } else if (type instanceof ValueType.OneOf oneOf) {
                add(inner + place, place, oneOf.common(), sections);
                // Transforms are plugins, with sections of their own.
                if (!oneOf.common().equals(TransformOptions.COMMON)) {
                    oneOf.variants()
                            .forEach((name, keys) -> add(
                                    inner + " whose " + oneOf.tag().key() + " is " + name + place,
                                    place,
                                    keys,
                                    sections));
                }
            }
        }
    }

    /** The option's description, followed by its placeholders and rules. */
    public String meaning(Option<?> option) {
        StringBuilder meaning = new StringBuilder(option.description());
        if (!option.placeholders().isEmpty()) {
            meaning.append(option.placeholders().stream().collect(joining("}`, `${", " It may use `${", "}`.")));
        }
        rules.rules().stream()
                .filter(rule -> rule.option().key().equals(option.key()))
                .forEach(rule -> meaning.append(" It " + rule.describe() + "."));
        return meaning.toString();
    }

    /** The text without its links and backquotes. */
    public static String plain(String markdown) {
        return markdown.replaceAll("\\[([^\\[\\]]+)]\\([^()\\s]+\\)", "$1").replace("`", "");
    }
}
