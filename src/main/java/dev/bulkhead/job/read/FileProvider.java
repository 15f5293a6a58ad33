package dev.bulkhead.job.read;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.engine.letters.Lookup;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.job.TextFile;
import dev.bulkhead.job.yaml.YamlValues;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Origin;
import dev.bulkhead.option.Rule;
import dev.bulkhead.option.Validator;
import dev.bulkhead.option.Value;
import dev.bulkhead.plugin.DatasourceProvider;
import dev.bulkhead.plugin.Login;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Datasources in a YAML or JSON file, which is read anew for every question. */
public final class FileProvider implements DatasourceProvider {

    static final String NAME = "file";

    private static final int MAX_MEGABYTES = 8;
    private static final int MOST_SHOWN = 5;

    private static final Option<String> PATH = Option.text(
                    "path", "The file that maps names to logins. Relative to the working folder.")
            .orElse("datasources.yaml");

    private static final OptionRules ENTRY = OptionRules.of(
                    LoginOptions.URL, LoginOptions.USER, LoginOptions.PASSWORD, LoginOptions.PROPERTIES)
            .with(new Rule.Required(LoginOptions.URL));

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public OptionRules options() {
        return OptionRules.of(PATH);
    }

    @Override
    public Lookup configure(Options options, Map<String, String> environment) {
        String path = options.get(PATH);
        try {
            Path file = JobHome.path(path);
            return name -> find(name, file.toAbsolutePath(), environment);
        } catch (InvalidPathException e) {
            throw new IllegalArgumentException("path is not a file name that this system can use", e);
        }
    }

    /** Only the wanted entry is validated, so a job needs none of the others' secrets. */
    private static Login find(String name, Path file, Map<String, String> environment) {
        List<Value.Entry> entries =
                entries(file).stream().filter(entry -> entry.key().equals(name)).toList();
        if (entries.size() != 1) {
            throw new Refusal(
                    Scope.FATAL,
                    "the file " + file + (entries.isEmpty() ? " has no entry " : " has more than one entry ") + name,
                    "Give it exactly one, or correct the name in the job file");
        }
        Value.Entry entry = entries.get(0);
        List<Value.Entry> keys = entry.value() instanceof Value.Mapping given
                ? given.entries()
                : List.of(new Value.Entry(LoginOptions.URL.key(), entry.value(), entry.origin()));
        List<Mistake> mistakes = new ArrayList<>();
        Options login = new Validator(new References(environment, new SecretFinder()), Map.of(), mistakes::add)
                .read(ENTRY, List.of(new Value.Mapping(keys, entry.origin())));
        if (!mistakes.isEmpty()) {
            throw wrong(file, mistakes);
        }
        return LoginOptions.login(login);
    }

    private static List<Value.Entry> entries(Path file) {
        Value root;
        try {
            root = YamlValues.read(TextFile.read(file, MAX_MEGABYTES), Origin::line);
        } catch (IOException unreadable) {
            // Whatever writes the file may not have got to it yet.
            throw new Refusal(
                    Scope.SHARED,
                    "the file " + file + " " + unreadable.getMessage(),
                    "See that datasources.path names the file of datasources");
        } catch (InvalidJobException malformed) {
            throw wrong(file, malformed.mistakes());
        }
        if (root instanceof Value.Mapping mapping) {
            return mapping.entries();
        }
        throw new Refusal(
                root instanceof Value.Empty ? Scope.SHARED : Scope.FATAL,
                "the file " + file + " holds no map of datasources",
                "Write each as name: {url: ..., user: ..., password: ...}");
    }

    private static Refusal wrong(Path file, List<Mistake> mistakes) {
        return new Refusal(
                Scope.FATAL,
                "in " + file + ", "
                        + mistakes.stream()
                                .limit(MOST_SHOWN)
                                .map(Mistake::toString)
                                .collect(joining(". Also, ")),
                "Correct that file");
    }
}
