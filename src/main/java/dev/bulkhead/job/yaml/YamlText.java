package dev.bulkhead.job.yaml;

import dev.bulkhead.option.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.api.lowlevel.Serialize;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Writes a job as the YAML that {@link YamlValues} reads back as it was. */
public final class YamlText {

    private static final List<String> SECTIONS = List.of("source", "transforms", "sink");

    private final DumpSettings settings = DumpSettings.builder()
            .setSplitLines(false)
            .setIndentWithIndicator(true)
            .setIndicatorIndent(2)
            .build();

    /** The dotted keys of the two ends are gathered in their sections, which come last. */
    public String of(Value.Mapping job) {
        Map<String, List<Value.Entry>> sections = new LinkedHashMap<>();
        SECTIONS.forEach(name -> sections.put(name, new ArrayList<>()));
        List<NodeTuple> top = new ArrayList<>();
        for (Value.Entry entry : job.entries()) {
            String[] path = entry.key().split("\\.", 2);
            List<Value.Entry> section = sections.get(path[0]);
            if (section == null) {
                top.add(new NodeTuple(text(entry.key()), node(entry.value(), 1)));
            } else {
                section.add(new Value.Entry(path.length == 1 ? "" : path[1], entry.value(), entry.origin()));
            }
        }
        sections.forEach((name, entries) -> {
            if (!entries.isEmpty()) {
                Value whole = entries.get(0).key().isEmpty()
                        ? entries.get(0).value()
                        : new Value.Mapping(entries, job.origin());
                top.add(new NodeTuple(text(name), node(whole, 1)));
            }
        });
        return new Present(settings)
                .emitToString(new Serialize(settings)
                        .serializeOne(new MappingNode(Tag.MAP, top, FlowStyle.BLOCK))
                        .iterator());
    }

    private Node node(Value value, int depth) {
        if (value instanceof Value.Mapping map) {
            return new MappingNode(
                    Tag.MAP,
                    map.entries().stream()
                            .map(entry -> new NodeTuple(text(entry.key()), node(entry.value(), depth + 1)))
                            .toList(),
                    depth > 3 && map.entries().stream().allMatch(entry -> isShort(entry.value()))
                            ? FlowStyle.FLOW
                            : FlowStyle.BLOCK);
        }
        if (value instanceof Value.Sequence list) {
            return new SequenceNode(
                    Tag.SEQ,
                    list.items().stream().map(item -> node(item, depth + 1)).toList(),
                    list.items().size() <= 8 && list.items().stream().allMatch(YamlText::isShort)
                            ? FlowStyle.FLOW
                            : FlowStyle.BLOCK);
        }
        return value instanceof Value.Scalar scalar
                ? text(scalar.text())
                : new ScalarNode(Tag.NULL, "null", ScalarStyle.PLAIN);
    }

    private static boolean isShort(Value value) {
        return value instanceof Value.Empty
                || (value instanceof Value.Scalar scalar && scalar.text().length() <= 30);
    }

    /** A number or a boolean needs no quotes, since values stay as typed. The library adds those that the syntax needs. */
    private Node text(String text) {
        if (text.contains("\n") && text.matches("[\\p{Print}\\p{L}\\n]*+")) {
            return new ScalarNode(Tag.STR, text, ScalarStyle.LITERAL);
        }
        if (!text.matches("[\\p{Print}\\p{L}]++") || text.matches("~|null|<<|.*\\$\\{.*")) {
            return new ScalarNode(
                    Tag.STR,
                    text,
                    text.matches("[\\p{Print}\\p{L}]*+") ? ScalarStyle.SINGLE_QUOTED : ScalarStyle.DOUBLE_QUOTED);
        }
        return new ScalarNode(settings.getSchema().getScalarResolver().resolve(text, true), text, ScalarStyle.PLAIN);
    }
}
