package dev.bulkhead.agent;

import dev.bulkhead.agent.send.JobAddress;
import dev.bulkhead.agent.spool.SpoolSpec;
import dev.bulkhead.edge.InputKind;
import dev.bulkhead.edge.Tls;
import dev.bulkhead.job.read.SettingsFile;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Origin;
import java.io.IOException;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLContext;

/** Reads an agent's file. Every method throws an {@link dev.bulkhead.job.InvalidJobException} with all its mistakes. */
public final class AgentFile {
    private static final int MOST_INPUTS = 100;

    private final Path path;
    private final SettingsFile file;

    /** {@code overrides} are {@code KEY=VALUE} pairs that replace the file's values. */
    public AgentFile(Path path, List<String> overrides, Map<String, String> environment) {
        this.path = path;
        this.file = new SettingsFile(path, overrides, environment);
    }

    /** The rest of the file is not validated. */
    public Path spoolFolder() {
        Options options = file.readOnly(OptionRules.of(AgentOptions.SPOOL_DIR));
        file.stopAtMistakes();
        return folder(options);
    }

    public AgentSpec load(List<InputType> types) {
        Option<List<Options>> list = AgentOptions.inputs(types);
        Options options = file.read(AgentOptions.rules(list));
        List<Options> entries = options.find(list).orElse(List.of());
        if (entries.size() > MOST_INPUTS) {
            file.report(new Mistake(
                    options.origin(list),
                    "inputs has more than " + MOST_INPUTS + " entries; run a second agent for the rest"));
        }
        List<AgentSpec.Entry> inputs = inputs(entries, types);
        Optional<SSLContext> tls = tls(options);
        file.stopAtMistakes();
        return new AgentSpec(
                options.find(AgentOptions.NAME),
                new JobAddress(
                        options.get(AgentOptions.HOST),
                        options.get(AgentOptions.PORT),
                        options.get(AgentOptions.TOKEN),
                        tls,
                        options.get(AgentOptions.MAX_BACKOFF)),
                new SpoolSpec(folder(options), options.get(AgentOptions.MAX_SIZE), options.get(AgentOptions.KEEP_FREE)),
                inputs,
                file.secrets());
    }

    private Path folder(Options options) {
        String name = String.valueOf(path.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "");
        return options.find(AgentOptions.SPOOL_DIR)
                .orElse(Path.of(".bulkhead", name + ".spool"))
                .toAbsolutePath();
    }

    private List<AgentSpec.Entry> inputs(List<Options> entries, List<InputType> types) {
        List<AgentSpec.Entry> inputs = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (Options entry : entries) {
            String name = entry.get(AgentOptions.INPUT_NAME);
            Origin origin = entry.origin(AgentOptions.INPUT_NAME);
            if (!names.add(name.toLowerCase(Locale.ROOT))) {
                file.report(new Mistake(origin, "two inputs are named " + name + "; each is a table, so rename one"));
            }
            InputType type = types.stream()
                    .filter(known -> known.name().equals(entry.get(AgentOptions.INPUT_TYPE)))
                    .findFirst()
                    .orElseThrow();
            try {
                inputs.add(new AgentSpec.Entry(
                        name, type.readsEvents() ? InputKind.JSON : InputKind.TEXT, type.configure(entry)));
            } catch (IllegalArgumentException mistake) {
                file.report(new Mistake(origin, "input " + name + ": " + mistake.getMessage()));
            }
        }
        return List.copyOf(inputs);
    }

    private Optional<SSLContext> tls(Options options) {
        Optional<Path> authorities = options.find(AgentOptions.CA_FILE);
        Origin origin = options.origin(AgentOptions.CA_FILE);
        if (!options.find(AgentOptions.TLS).orElse(authorities.isPresent())) {
            if (authorities.isPresent()) {
                file.report(new Mistake(origin, "job.ca_file is set, but job.tls is false; remove one of them"));
            }
            return Optional.empty();
        }
        try {
            return Optional.of(
                    authorities.isPresent()
                            ? Tls.trusting(AgentOptions.CA_FILE.key(), authorities.get())
                            : SSLContext.getDefault());
        } catch (IOException | NoSuchAlgorithmException unusable) {
            file.report(new Mistake(origin, String.valueOf(unusable.getMessage())));
            return Optional.empty();
        }
    }
}
