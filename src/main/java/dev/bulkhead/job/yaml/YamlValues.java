package dev.bulkhead.job.yaml;

import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.option.Origin;
import dev.bulkhead.option.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Turns YAML into values, following its aliases and merge keys. Scalars stay as they were typed. */
public final class YamlValues {

    private static final Set<String> NULLS = Set.of("", "~", "null");
    private static final int MAX_VALUES = 500_000;
    private static final int MAX_LETTERS = 32 << 20;

    private final IntFunction<Origin> lines;
    private int values;
    private long letters;

    private YamlValues(IntFunction<Origin> lines) {
        this.lines = lines;
    }

    public static Value read(String yaml, IntFunction<Origin> lines) {
        return YamlSyntax.parse(yaml)
                .map(root -> new YamlValues(lines).convert(root, 0))
                .orElseGet(() -> new Value.Empty(Origin.NOWHERE));
    }

    private Value convert(Node node, int depth) {
        Origin origin =
                lines.apply(node.getStartMark().map(mark -> mark.getLine() + 1).orElse(1));
        if (depth > YamlSyntax.MAX_DEPTH) {
            throw YamlSyntax.tooDeep(origin);
        }
        if (++values > MAX_VALUES || letters > MAX_LETTERS) {
            throw new InvalidJobException(
                    origin, "with its aliases, the job has more than " + MAX_VALUES + " values or 32 MB; use globs");
        }
        if (node instanceof MappingNode mapping) {
            return mapping(mapping, origin, depth + 1);
        }
        if (node instanceof SequenceNode sequence) {
            List<Value> items = new ArrayList<>();
            sequence.getValue().forEach(item -> items.add(convert(item, depth + 1)));
            return new Value.Sequence(items, origin);
        }
        return scalar((ScalarNode) node, origin);
    }

    private Value scalar(ScalarNode node, Origin origin) {
        String text = node.getValue();
        letters += text.length();
        boolean empty = node.isPlain() && NULLS.contains(text);
        // YAML would take a password such as !abc or &abc for a label on an empty value.
        if (!node.getTag().getValue().startsWith(Tag.PREFIX)
                || (empty && node.getAnchor().isPresent())) {
            throw new InvalidJobException(origin, "put a value that starts with ! or & in quotes");
        }
        return empty ? new Value.Empty(origin) : new Value.Scalar(text, origin);
    }

    private Value mapping(MappingNode node, Origin origin, int depth) {
        List<Value.Entry> entries = new ArrayList<>();
        List<Value> merged = new ArrayList<>();
        for (NodeTuple tuple : node.getValue()) {
            Origin at = convert(tuple.getKeyNode(), depth).origin();
            if (!(tuple.getKeyNode() instanceof ScalarNode key)) {
                throw new InvalidJobException(
                        at, "a key must be text; put a value that starts with a bracket in quotes");
            }
            Value value = convert(tuple.getValueNode(), depth);
            if (key.isPlain() && key.getValue().equals("<<")) {
                merged.addAll(value instanceof Value.Sequence several ? several.items() : List.of(value));
            } else {
                entries.add(new Value.Entry(key.getValue(), value, at));
            }
        }
        Set<String> keys = entries.stream().map(Value.Entry::key).collect(Collectors.toCollection(HashSet::new));
        for (Value other : merged) {
            if (!(other instanceof Value.Mapping defaults)) {
                throw new InvalidJobException(origin, "<< must be followed by the alias of a map");
            }
            for (Value.Entry entry : defaults.entries()) {
                if (keys.add(entry.key())) {
                    entries.add(entry);
                }
            }
        }
        return new Value.Mapping(entries, origin);
    }
}
