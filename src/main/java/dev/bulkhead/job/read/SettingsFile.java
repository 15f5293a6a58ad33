package dev.bulkhead.job.read;

import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.Secrets;
import dev.bulkhead.job.TextFile;
import dev.bulkhead.job.yaml.Overrides;
import dev.bulkhead.job.yaml.YamlValues;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Origin;
import dev.bulkhead.option.Validator;
import dev.bulkhead.option.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A YAML file that is no job, but has a job file's references, overrides and way of telling mistakes. */
public final class SettingsFile {
    private final Mistakes mistakes = new Mistakes();
    private final SecretFinder secrets = new SecretFinder();
    private final References references;
    private final Value.Mapping root;
    private final List<String> overrides;

    /** Throws an {@link InvalidJobException} unless the file holds a YAML map. */
    public SettingsFile(Path file, List<String> overrides, Map<String, String> environment) {
        Value value;
        try {
            value = YamlValues.read(TextFile.read(file, 1), Origin::line);
        } catch (IOException e) {
            throw new InvalidJobException(Origin.NOWHERE, "the file " + e.getMessage());
        }
        if (!(value instanceof Value.Mapping mapping)) {
            throw new InvalidJobException(value.origin(), "the file must be a YAML map, with lines of key: value");
        }
        this.root = mapping;
        this.overrides = overrides;
        this.references = new References(environment, secrets);
    }

    /** Any other key is a mistake. */
    public Options read(OptionRules rules) {
        return new Validator(references, Map.of(), mistakes).read(rules, layers(rules));
    }

    /** The rest of the file is not validated, so its secrets need not be at hand. */
    public Options readOnly(OptionRules some) {
        return Validator.peek(references, some, layers(some), mistakes);
    }

    public void report(Mistake mistake) {
        mistakes.accept(mistake);
    }

    /** Throws an {@link InvalidJobException} with all that was found or reported, if there is any. */
    public void stopAtMistakes() {
        mistakes.stopAtAny();
    }

    public Secrets secrets() {
        return secrets.secrets();
    }

    private List<Value.Mapping> layers(OptionRules keys) {
        List<Value.Mapping> layers = new ArrayList<>(List.of(root));
        layers.addAll(Overrides.read(overrides, keys, mistakes));
        return layers;
    }
}
