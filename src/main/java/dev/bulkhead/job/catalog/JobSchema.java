package dev.bulkhead.job.catalog;

import static dev.bulkhead.job.catalog.ScalarSchema.anyOf;
import static dev.bulkhead.job.catalog.ScalarSchema.types;
import static dev.bulkhead.job.catalog.ScalarSchema.write;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.job.read.OptionCatalog;
import dev.bulkhead.json.Json;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Rule;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.option.ValueType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A JSON Schema of job files, in draft 7, which editors know best. It accepts every valid job. Since any dot of a key
 * may stand for a level of nesting, each key is defined once and referred to from every level above it.
 */
public final class JobSchema {

    /** One map's options. {@code choices} has the names that some of its keys take. */
    private record Scope(String name, OptionRules rules, Map<String, Collection<String>> choices) {}

    private static final String TEXTS = "texts";

    private final Map<String, Json.Fields> definitions = new TreeMap<>();

    private JobSchema() {}

    public static String of(OptionCatalog catalog) {
        return new JobSchema().document(catalog);
    }

    private String document(OptionCatalog catalog) {
        OptionRules rules = OptionRules.NONE;
        for (OptionCatalog.Plugin plugin : catalog.plugins()) {
            if (plugin.kind() != OptionCatalog.Kind.TRANSFORM) {
                rules = rules.and(new OptionRules(plugin.own().options(), List.of()));
            }
        }
        Map<String, Collection<String>> choices = Map.of(
                "source.type", catalog.ofKind(OptionCatalog.Kind.SOURCE).names(),
                "sink.type", catalog.ofKind(OptionCatalog.Kind.SINK).names(),
                "datasources.type",
                        catalog.ofKind(OptionCatalog.Kind.DATASOURCE).names());
        definitions.put(TEXTS, texts("string", "number", "boolean", "object"));
        Json.Fields job = map(new Scope("job", rules, choices), "");
        Json.Fields document = json -> {
            json.writeStringField("$schema", "http://json-schema.org/draft-07/schema#");
            json.writeStringField("title", "A Bulkhead job");
            job.writeTo(json);
            write("definitions", fields(definitions), json);
        };
        return new String(Json.object(document, true), UTF_8).replace("\r\n", "\n") + "\n";
    }

    /** The map that holds the scope's keys below a prefix. */
    private Json.Fields map(Scope scope, String prefix) {
        Map<String, Json.Fields> properties = new LinkedHashMap<>();
        Map<String, Json.Fields> patterns = new LinkedHashMap<>();
        for (Option<?> option : scope.rules().options()) {
            if (option.key().startsWith(prefix)) {
                String rest = option.key().substring(prefix.length());
                for (int dot = rest.indexOf('.'); dot > 0; dot = rest.indexOf('.', dot + 1)) {
                    properties.put(rest.substring(0, dot), key(scope, prefix + rest.substring(0, dot)));
                }
                properties.put(rest, key(scope, option.key()));
                if (option.type() instanceof ValueType.TextMap) {
                    patterns.put("^" + ScalarSchema.literal(rest + "."), reference(TEXTS));
                }
            }
        }
        // A key with a dot can be written in several ways.
        List<String> required = scope.rules().rules().stream()
                .filter(rule -> prefix.isEmpty() && rule instanceof Rule.Required)
                .map(Rule::option)
                .filter(option -> !option.key().contains(".") && !(option.type() instanceof ValueType.TextMap))
                .map(Option::key)
                .distinct()
                .toList();
        return json -> {
            (prefix.isEmpty() ? types("object") : types("object", "null")).writeTo(json);
            write("properties", fields(properties), json);
            if (!patterns.isEmpty()) {
                write("patternProperties", fields(patterns), json);
            }
            if (!required.isEmpty()) {
                Json.writeTexts("required", required, json);
            }
            json.writeBooleanField("additionalProperties", false);
        };
    }

    /** Several plugins may declare one key, each in its own way. */
    private Json.Fields key(Scope scope, String key) {
        String name = (scope.name() + "." + key).replaceAll("[^\\w.-]", "_");
        if (!definitions.containsKey(name)) {
            List<Json.Fields> forms = new ArrayList<>();
            Set<String> meanings = new LinkedHashSet<>();
            for (Option<?> option : new LinkedHashSet<>(scope.rules().options())) {
                if (option.key().equals(key)) {
                    Collection<String> choices = scope.choices().get(key);
                    String inner = forms.isEmpty() ? name : name + "-" + forms.size();
                    forms.add(choices != null ? ScalarSchema.choice(choices) : value(inner, option.type()));
                    meanings.add(meaning(option, scope.rules()));
                }
            }
            if (scope.rules().options().stream().anyMatch(option -> option.key().startsWith(key + "."))) {
                forms.add(map(scope, key + "."));
            }
            definitions.put(name, json -> {
                if (!meanings.isEmpty()) {
                    json.writeStringField("description", String.join("\n", meanings));
                }
                anyOf(forms).writeTo(json);
            });
        }
        return reference(name);
    }

    private static String meaning(Option<?> option, OptionRules rules) {
        return OptionSection.plain(new OptionSection("", rules).meaning(option)) + " It takes "
                + option.type().describe() + "."
                + (option.defaultValue() == null ? "" : " The default is " + option.defaultValue() + ".");
    }

    private Json.Fields value(String name, ValueType<?> type) {
        if (type instanceof ValueType.ListOf<?> list) {
            definitions.put(name + "-entry", value(name + "-entry", list.element()));
            Json.Fields entry = reference(name + "-entry");
            Json.Fields array = json -> {
                (list.mayBeEmpty() ? types("array", "null") : types("array")).writeTo(json);
                json.writeNumberField("minItems", list.mayBeEmpty() ? 0 : 1);
                write("items", entry, json);
            };
            return anyOf(List.of(array, entry));
        } else if (type instanceof ValueType.Group group) {
            return anyOf(List.of(
                    map(new Scope(name, group.rules(), Map.of()), ""),
                    value(name + "-short", group.shorthand().type())));
        } else if (type instanceof ValueType.OneOf oneOf) {
            return variants(name, oneOf);
        } else if (type instanceof ScalarType<?> scalar) {
            return ScalarSchema.of(scalar);
        }
        return texts("object", "null");
    }

    private Json.Fields variants(String name, ValueType.OneOf type) {
        String tag = type.tag().key();
        List<Json.Fields> cases = new ArrayList<>();
        cases.add(with(tag, ScalarSchema.choice(type.variants().keySet())));
        type.variants().forEach((variant, keys) -> {
            Json.Fields entry =
                    map(new Scope(name + "-" + variant, type.common().and(keys), Map.of()), "");
            cases.add(json -> {
                write("if", with(tag, ScalarSchema.name(variant)), json);
                write("then", entry, json);
            });
        });
        return json -> Json.writeObjects("allOf", cases, Json.Fields::writeTo, json);
    }

    /** A map that has this key. */
    private static Json.Fields with(String key, Json.Fields value) {
        return json -> {
            json.writeStringField("type", "object");
            Json.writeTexts("required", List.of(key), json);
            write("properties", fields(Map.of(key, value)), json);
        };
    }

    private static Json.Fields texts(String... types) {
        return json -> {
            types(types).writeTo(json);
            write("additionalProperties", reference(TEXTS), json);
        };
    }

    private static Json.Fields fields(Map<String, Json.Fields> schemas) {
        return json -> {
            for (Map.Entry<String, Json.Fields> schema : schemas.entrySet()) {
                write(schema.getKey(), schema.getValue(), json);
            }
        };
    }

    private static Json.Fields reference(String name) {
        return json -> json.writeStringField("$ref", "#/definitions/" + name);
    }
}
