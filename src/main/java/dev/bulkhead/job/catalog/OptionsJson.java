package dev.bulkhead.job.catalog;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.job.read.OptionCatalog;
import dev.bulkhead.json.Json;
import dev.bulkhead.option.Condition;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Rule;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.option.ValueType;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;

/** Options and their rules as JSON fields. */
public final class OptionsJson {
    private OptionsJson() {}

    /** Writes the field {@code plugins}. */
    public static void write(OptionCatalog catalog, JsonGenerator json) throws IOException {
        Json.writeObjects("plugins", catalog.plugins(), OptionsJson::plugin, json);
    }

    private static void plugin(OptionCatalog.Plugin plugin, JsonGenerator json) throws IOException {
        json.writeStringField("type", plugin.kind().label());
        json.writeStringField("name", plugin.name());
        write(plugin.all(), json);
    }

    private static void variant(Map.Entry<String, OptionRules> variant, JsonGenerator json) throws IOException {
        json.writeStringField("name", variant.getKey());
        write(variant.getValue(), json);
    }

    private static void write(OptionRules rules, JsonGenerator json) throws IOException {
        Json.writeObjects("options", rules.options(), OptionsJson::option, json);
        Json.writeObjects("rules", rules.rules(), OptionsJson::rule, json);
    }

    private static void option(Option<?> option, JsonGenerator json) throws IOException {
        json.writeStringField("key", option.key());
        json.writeStringField("default", option.defaultValue());
        json.writeStringField("description", option.description());
        json.writeBooleanField("secret", option.secret());
        Json.writeTexts("placeholders", option.placeholders(), json);
        type(option.type(), json);
    }

    private static void type(ValueType<?> type, JsonGenerator json) throws IOException {
        json.writeStringField("takes", type.describe());
        json.writeStringField("type", name(type));
        if (type instanceof ScalarType.Choice<?> choice) {
            Json.writeTexts(
                    "choices",
                    Stream.of(choice.values().getEnumConstants())
                            .map(value -> value.name())
                            .toList(),
                    json);
        } else if (type instanceof ScalarType.Whole whole) {
            json.writeNumberField("min", whole.min());
            json.writeNumberField("max", whole.max());
        } else if (type instanceof ValueType.ListOf<?> list) {
            json.writeObjectFieldStart("entry");
            type(list.element(), json);
            json.writeEndObject();
        } else if (type instanceof ValueType.Group group) {
            write(group.rules(), json);
        } else if (type instanceof ValueType.OneOf oneOf) {
            json.writeStringField("tag", oneOf.tag().key());
            write(oneOf.common(), json);
            Json.writeObjects("variants", oneOf.variants().entrySet(), OptionsJson::variant, json);
        }
    }

    private static String name(ValueType<?> type) {
        if (type instanceof ScalarType.Flag) {
            return "boolean";
        } else if (type instanceof ScalarType.Whole) {
            return "integer";
        } else if (type instanceof ScalarType.Choice<?>) {
            return "choice";
        } else if (type instanceof ScalarType.Span) {
            return "duration";
        } else if (type instanceof ScalarType.Size) {
            return "size";
        } else if (type instanceof ValueType.ListOf<?>) {
            return "list";
        } else if (type instanceof ValueType.TextMap) {
            return "map";
        } else if (type instanceof ValueType.OneOf) {
            return "one_of";
        }
        return type instanceof ValueType.Group ? "group" : "text";
    }

    private static void rule(Rule rule, JsonGenerator json) throws IOException {
        json.writeStringField("key", rule.option().key());
        json.writeStringField("description", rule.option().key() + " " + rule.describe());
        if (rule instanceof Rule.Exclusive exclusive) {
            json.writeStringField("kind", "exclusive");
            json.writeStringField("other", exclusive.other().key());
        } else if (rule instanceof Rule.Exceeds<?> exceeds) {
            json.writeStringField("kind", "exceeds");
            json.writeStringField("other", exceeds.other().key());
        } else if (rule instanceof Rule.RequiredWhen required) {
            conditional("required_when", required.condition(), json);
        } else if (rule instanceof Rule.OnlyWhen only) {
            conditional("only_when", only.condition(), json);
        } else {
            json.writeStringField("kind", "required");
        }
    }

    private static void conditional(String kind, Condition condition, JsonGenerator json) throws IOException {
        json.writeStringField("kind", kind);
        json.writeObjectFieldStart("condition");
        condition(condition, json);
        json.writeEndObject();
    }

    private static void condition(Condition condition, JsonGenerator json) throws IOException {
        if (condition instanceof Condition.HereOrInEntry anywhere) {
            condition(anywhere.condition(), json);
            json.writeStringField("or_in_entry_of", anywhere.list().key());
        } else if (condition instanceof Condition.Is<?> is) {
            json.writeStringField("key", is.option().key());
            json.writeStringField("equals", String.valueOf(is.value()));
        } else if (condition instanceof Condition.Given given) {
            json.writeStringField("key", given.option().key());
        } else if (condition instanceof Condition.Absent absent) {
            json.writeStringField("key", absent.option().key());
            json.writeBooleanField("absent", true);
        } else if (condition instanceof Condition.AnyOf any) {
            Json.writeObjects("any_of", any.conditions(), OptionsJson::condition, json);
        }
    }
}
