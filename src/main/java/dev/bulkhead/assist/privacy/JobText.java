package dev.bulkhead.assist.privacy;

import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.read.JobFile;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Takes the secrets and the comments out of one job file, and leaves the rest of it as it was typed. */
final class JobText {
    private static final Pattern COMMENT = Pattern.compile("(?m)(?:^|(?<![ \\t])[ \\t]++)#.*+");
    private static final Pattern BLANK_LINES = Pattern.compile("\\n{3,}+");

    private final Redactor redactor;
    private final IdentityHashMap<ScalarNode, String> secretKeys = new IdentityHashMap<>();
    private final Set<ScalarNode> keys = Collections.newSetFromMap(new IdentityHashMap<>());
    private final SortedMap<Integer, ScalarNode> scalars = new TreeMap<>();

    JobText(Redactor redactor) {
        this.redactor = redactor;
    }

    /** Whether all of the value of this dotted key is a secret. In maps of columns, the keys are the user's names. */
    static boolean isSecret(String key, String value) {
        boolean isName = key.matches("(?s)(?:.*\\.)?(?:columns|column_types|types|partition_by|values|before)\\..*");
        return (SecretNames.isSecret(key) && !isName)
                || key.startsWith("source.agents.")
                || (key.equals("notify.to") && value.matches("(?is)https?://.*") && !value.contains("${"));
    }

    String redact(String typed) {
        String yaml = typed.replace("\r\n", "\n").replace('\r', '\n');
        try {
            // This bounds the depth and the aliases, which the walk relies on.
            JobFile.values(yaml);
            LoadSettings settings = LoadSettings.builder()
                    .setSchema(new FailsafeSchema())
                    .setBufferSize(yaml.length() + 1)
                    .build();
            new Compose(settings).composeString(yaml).ifPresent(root -> collect("", root));
        } catch (InvalidJobException | YamlEngineException broken) {
            return redactor.withoutSecrets(COMMENT.matcher(yaml).replaceAll(""));
        }
        // A secret may be announced further down than it first stands.
        scalars.values().forEach(this::redacted);
        StringBuilder shown = new StringBuilder();
        int done = 0;
        int doneInCodePoints = 0;
        for (Map.Entry<Integer, ScalarNode> entry : scalars.entrySet()) {
            int endInCodePoints = entry.getValue().getEndMark().orElseThrow().getIndex();
            int start = yaml.offsetByCodePoints(done, entry.getKey() - doneInCodePoints);
            int end = yaml.offsetByCodePoints(start, endInCodePoints - entry.getKey());
            shown.append(withoutComments(yaml.substring(done, start)))
                    .append(spelled(entry.getValue(), yaml.substring(start, end)));
            done = end;
            doneInCodePoints = endInCodePoints;
        }
        return shown.append(withoutComments(yaml.substring(done))).toString().replaceFirst("\\A\\n++", "");
    }

    private void collect(String key, Node node) {
        if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                if (entry.getKeyNode() instanceof ScalarNode name) {
                    keys.add(name);
                    scalars.put(name.getStartMark().orElseThrow().getIndex(), name);
                    collect(key.isEmpty() ? name.getValue() : key + "." + name.getValue(), entry.getValueNode());
                }
            }
        } else if (node instanceof SequenceNode list) {
            list.getValue().forEach(item -> collect(key, item));
        } else if (node instanceof ScalarNode scalar && !scalar.getValue().isEmpty()) {
            scalars.put(scalar.getStartMark().orElseThrow().getIndex(), scalar);
            if (isSecret(key, scalar.getValue())) {
                secretKeys.put(scalar, key);
            }
        }
    }

    private String redacted(ScalarNode scalar) {
        String key = secretKeys.get(scalar);
        if (key != null) {
            return redactor.placeholderFor(scalar.getValue(), key);
        }
        return keys.contains(scalar) ? scalar.getValue() : redactor.withoutSecrets(scalar.getValue());
    }

    private String spelled(ScalarNode scalar, String typed) {
        String value = redacted(scalar);
        if (value.equals(scalar.getValue())) {
            // A block's first line may have a comment.
            return typed.replaceFirst("\\A([|>][-+0-9]*+)[ \\t]++#.*+", "$1");
        }
        return scalar.getAnchor().map(anchor -> "&" + anchor.getValue() + " ").orElse("")
                + '"'
                + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n")
                + '"'
                + (typed.endsWith("\n") ? "\n" : "");
    }

    private static String withoutComments(String between) {
        return BLANK_LINES.matcher(COMMENT.matcher(between).replaceAll("")).replaceAll("\n\n");
    }
}
