package dev.bulkhead.job.read;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.job.TransformSpec;
import dev.bulkhead.model.Digest;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.option.ValueType;
import dev.bulkhead.plugin.Transform;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The key {@code transforms}, whose entries take the keys of their types. */
public final class TransformOptions {

    private static final int MOST_ENTRIES = 10_000;

    private static final Option<String> TYPE = Option.text("type", "Which transform it is.");

    private static final Option<List<TablePattern>> TABLES = Option.of(
            "tables",
            new ValueType.ListOf<>(TableOptions.PATTERN, false),
            "The tables that it is for. By default all.");

    private static final Option<List<TablePattern>> EXCEPT =
            Option.of("except", new ValueType.ListOf<>(TableOptions.PATTERN, true), "Those that it is not for.");

    private static final Option<Pattern> REGEX = Option.of(
            "tables_regex",
            ScalarType.REGEX,
            "What their `schema.table` has to match as a whole, with or without `database.` in front.");

    /** The keys of every entry. */
    public static final OptionRules COMMON = OptionRules.of(TYPE, TABLES, EXCEPT, REGEX);

    private final Map<String, Transform> types = new LinkedHashMap<>();
    private final ClassLoader loader;
    private final Option<List<Options>> list;

    public TransformOptions(Connectors plugins) {
        loader = plugins.loader();
        Map<String, OptionRules> variants = new LinkedHashMap<>();
        for (Transform type : plugins.transforms()) {
            types.putIfAbsent(type.name(), type);
            variants.putIfAbsent(type.name(), type.options());
        }
        list = Option.of(
                "transforms",
                new ValueType.ListOf<>(new ValueType.OneOf(TYPE, COMMON, variants), true),
                "The [transforms](transforms.md) that rows pass, in this order.");
    }

    public OptionRules rules() {
        return OptionRules.of(list);
    }

    /** Entries that hold a mistake already are passed over. */
    List<TransformSpec> specs(Options job, Consumer<Mistake> mistakes) {
        List<Options> entries = job.find(list).orElse(List.of());
        if (entries.size() > MOST_ENTRIES) {
            mistakes.accept(new Mistake(
                    job.origin(list),
                    "transforms has more than " + MOST_ENTRIES + " entries; let one serve many tables with a glob"));
            return List.of();
        }
        List<TransformSpec> specs = new ArrayList<>();
        for (Options entry : entries) {
            Transform type = requireNonNull(types.get(entry.get(TYPE)));
            try {
                specs.add(new TransformSpec(
                        specs.size() + 1,
                        type.name(),
                        entry.find(TABLES).orElse(List.of()),
                        entry.find(EXCEPT).orElse(List.of()),
                        entry.find(REGEX),
                        type.configure(entry, loader),
                        Digest.of(type.name() + entry.spell(type.options()))));
            } catch (IllegalArgumentException mistake) {
                mistakes.accept(
                        new Mistake(entry.origin(TYPE), "transform " + type.name() + ": " + mistake.getMessage()));
            }
        }
        return List.copyOf(specs);
    }
}
