package dev.bulkhead.cli.command;

import dev.bulkhead.cli.output.Words;
import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.job.read.JobFile;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StoreSpec;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The arguments that name a job: its file, its state folder or the two URLs of a copy, with {@code --set} and {@code -i}. */
public record JobArguments(Call call) {

    /** Up to a comma before the next name, unless that is within quotes or brackets. */
    private static final Pattern PAIR =
            Pattern.compile("(?s)(?:\"[^\"]*+\"|\\[[^\\]]*+]|\\{[^}]*+}|[^,]|,(?![\\w.-]++=))++");

    /** The job that {@code JOB} and {@code --set} describe, validated in full. */
    public Job load(String... besides) {
        List<String> settings =
                Stream.concat(overrides().stream(), Stream.of(besides)).toList();
        return JobFile.load(file(), settings, scope(), Connectors.load(), this::warn);
    }

    /** The job without a file that the first two arguments, both URLs, and {@code --set} describe. */
    public Job copy(boolean follows) {
        List<String> settings = new ArrayList<>(overrides());
        if (follows) {
            settings.add("mode=streaming");
        }
        return JobFile.copy(text(0), text(1), settings, scope(), Connectors.load());
    }

    /** The job of a command that takes a job file or the URLs of a copy. */
    public Job loadOrCopy() {
        if (hasUrls()) {
            return copy(false);
        }
        if (hasFolder()) {
            throw call.mistake(
                    "A state folder does not name the databases; give the job file, or the two URLs of a copy");
        }
        return load();
    }

    /** The arguments that name the job, for a command that the user is to give next. Secrets are starred. */
    public String naming(Job job) {
        return naming(job, hasUrls());
    }

    /** The same for a command that tells by itself whether its first two arguments are URLs. */
    public String naming(Job job, boolean urls) {
        Stream<String> first = urls ? Stream.of(text(0), text(1)) : Stream.of(text(0));
        Stream<String> options = Stream.concat(
                overrides().stream().flatMap(setting -> Stream.of(Syntax.SET, setting)),
                assignments().stream().flatMap(pair -> Stream.of(Syntax.VARIABLE, pair)));
        return Stream.concat(first, options)
                .map(job.secrets()::redact)
                .map(Words::argument)
                .collect(Collectors.joining(" "));
    }

    /** Whether {@code JOB} is a state folder. */
    public boolean hasFolder() {
        return !hasUrls() && StateFolder.holdsStatus(file());
    }

    public boolean hasUrls() {
        return call.arguments().matchedPositionalValue(1, null) instanceof String;
    }

    private String text(int position) {
        return call.arguments()
                .matchedPositional(position)
                .originalStringValues()
                .get(0);
    }

    /** Where {@code JOB}, a job file, a state folder or a copy, keeps its state. The rest of a file is not validated. */
    public JobHome home() {
        if (hasUrls()) {
            Job copy = copy(false);
            return new JobHome(copy.name(), copy.stateDir());
        }
        Path job = file();
        return StateFolder.holdsStatus(job)
                ? new JobHome(String.valueOf(job.getFileName()), job)
                : JobFile.locate(job, overrides(), scope());
    }

    /** The state store of {@code JOB}, likewise. That of a file needs no secret but its own. */
    public StoreSpec store() {
        if (hasUrls()) {
            return copy(false).store();
        }
        Path job = file();
        return StateFolder.holdsStatus(job)
                ? new StoreSpec(home().name(), job, Optional.empty(), Integer.MAX_VALUE, UnaryOperator.identity())
                : JobFile.store(job, overrides(), scope());
    }

    /** The same if {@code JOB} has a cluster. A state folder does not say where that is. */
    public Optional<StoreSpec> clusterStore() {
        if (hasUrls()) {
            Job copy = copy(false);
            return copy.cluster().map(any -> copy.store());
        }
        return hasFolder() ? Optional.empty() : JobFile.clusterStore(file(), overrides(), scope());
    }

    public List<String> overrides() {
        return call.arguments().matchedOptionValue(Syntax.SET, List.of());
    }

    /** Those of {@code -i}. As in SeaTunnel, one argument may hold several, and double quotes around a value are dropped. */
    public Map<String, String> variables() {
        Map<String, String> variables = new HashMap<>();
        for (String pairs : assignments()) {
            PAIR.matcher(pairs).results().forEach(pair -> {
                String[] parts = pair.group().split("=", 2);
                if (parts.length < 2 || parts[0].isBlank()) {
                    throw call.mistake(Syntax.VARIABLE + " takes NAME=VALUE, such as day=2026-03-01");
                }
                variables.put(parts[0].strip(), parts[1].replaceFirst("^\"([^\"]*+)\"$", "$1"));
            });
        }
        return variables;
    }

    private List<String> assignments() {
        return call.arguments().matchedOptionValue(Syntax.VARIABLE, List.of());
    }

    private Map<String, String> scope() {
        Map<String, String> scope = new HashMap<>(call.environment());
        scope.putAll(variables());
        return scope;
    }

    /** Tells something about a place in the job's file. */
    public void warn(Mistake remark) {
        call.log().warn(file() + ", " + remark);
    }

    public Path file() {
        File file = call.arguments().matchedPositionalValue(0, new File(""));
        try {
            if (!isUrl(file)) {
                return file.toPath();
            }
        } catch (InvalidPathException e) {
            throw call.mistake("JOB is not a file name that this system can use");
        }
        throw call.mistake("JOB must be a file; to copy from one URL to another, use bulkhead copy");
    }

    /** Whether an argument that stands for {@code JOB} is rather the first URL of a copy. */
    public static boolean isUrl(File argument) {
        return !argument.exists() && argument.getPath().matches("(?s)[\\w+-]{2,}:.*");
    }
}
