package dev.bulkhead.job.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.job.TextFile;
import dev.bulkhead.job.yaml.Overrides;
import dev.bulkhead.job.yaml.YamlValues;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Origin;
import dev.bulkhead.option.Value;
import dev.bulkhead.seatunnel.SeaTunnelFile;
import dev.bulkhead.seatunnel.Translation;
import dev.bulkhead.seatunnel.hocon.Variables;
import dev.bulkhead.state.StoreSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.zip.CRC32;

/** Reads jobs, also from the files of SeaTunnel. Every method throws an {@link InvalidJobException} that holds all the mistakes that it found. */
public final class JobFile {

    private static final int MAX_MEGABYTES = 8;

    private JobFile() {}

    /** {@code overrides} are {@code KEY=VALUE} pairs that replace the file's values. */
    public static Job load(Path file, List<String> overrides, Map<String, String> environment, Connectors connectors) {
        return load(file, overrides, environment, connectors, warning -> {});
    }

    /** {@code warnings} hears of the options of a SeaTunnel file that mean nothing here. */
    public static Job load(
            Path file,
            List<String> overrides,
            Map<String, String> environment,
            Connectors connectors,
            Consumer<Mistake> warnings) {
        return read(
                file,
                overrides,
                environment,
                (seaTunnel, name) -> {
                    Translation translation = seaTunnel.job(name);
                    translation.warnings().forEach(warnings);
                    return translation;
                },
                reader -> reader.job(connectors));
    }

    /** A job that sees no environment variables. */
    public static Job parse(String yaml, String defaultName, Connectors connectors) {
        return parse(yaml, defaultName, Map.of(), connectors);
    }

    public static Job parse(String yaml, String defaultName, Map<String, String> environment, Connectors connectors) {
        return new JobReader(List.of(values(yaml)), List.of(), environment, defaultName).job(connectors);
    }

    /** A job without a file. Its default name stands for its two databases, so that other copies can run beside it. */
    public static Job copy(
            String sourceUrl,
            String sinkUrl,
            List<String> overrides,
            Map<String, String> environment,
            Connectors connectors) {
        List<Value.Mapping> urls = List.of(
                Overrides.layer("source.url", new Value.Scalar(sourceUrl, Origin.NOWHERE)),
                Overrides.layer("sink.url", new Value.Scalar(sinkUrl, Origin.NOWHERE)));
        CRC32 digest = new CRC32();
        digest.update((withoutSecrets(sourceUrl) + " " + withoutSecrets(sinkUrl)).getBytes(UTF_8));
        String name = "copy-" + HexFormat.of().toHexDigits((int) digest.getValue());
        return new JobReader(urls, overrides, environment, name).job(connectors);
    }

    /** Where a job keeps its state. The rest of the file is not validated. */
    public static JobHome locate(Path file, List<String> overrides, Map<String, String> environment) {
        return read(file, overrides, environment, SeaTunnelFile::name, JobReader::home);
    }

    /** The job's state store. The rest of the file is not validated. */
    public static StoreSpec store(Path file, List<String> overrides, Map<String, String> environment) {
        return read(file, overrides, environment, SeaTunnelFile::name, JobReader::store);
    }

    /** The same for a job that has a cluster, and nothing for any other. */
    public static Optional<StoreSpec> clusterStore(Path file, List<String> overrides, Map<String, String> environment) {
        return read(file, overrides, environment, SeaTunnelFile::name, JobReader::clusterStore);
    }

    /**
     * A SeaTunnel file as YAML that does the same, and holds no secret. The {@code variables} are filled in; others stay
     * references where they can.
     */
    public static String convert(
            Path file,
            Map<String, String> variables,
            Map<String, String> environment,
            Connectors connectors,
            Consumer<Mistake> warnings) {
        String text = text(file);
        if (!SeaTunnelFile.recognises(file, text)) {
            throw new InvalidJobException(
                    Origin.NOWHERE, "this is no SeaTunnel file, which has the sections source { } and sink { }");
        }
        Map<String, String> scope = new HashMap<>(environment);
        scope.putAll(variables);
        Translation translation = seaTunnel(file, text, new Variables(variables, environment, true))
                .job(name(file));
        return new TranslatedJob(translation, List.of(), scope, name(file)).yaml(connectors, warnings);
    }

    /** {@code part} is as much of a SeaTunnel file as {@code reading} needs. */
    private static <T> T read(
            Path file,
            List<String> overrides,
            Map<String, String> environment,
            BiFunction<SeaTunnelFile, String, Translation> part,
            Function<JobReader, T> reading) {
        String text = text(file);
        if (!SeaTunnelFile.recognises(file, text)) {
            return reading.apply(new JobReader(List.of(values(text)), overrides, environment, name(file)));
        }
        Translation translation =
                part.apply(seaTunnel(file, text, new Variables(Map.of(), environment, false)), name(file));
        return new TranslatedJob(translation, overrides, environment, name(file)).read(reading);
    }

    private static SeaTunnelFile seaTunnel(Path file, String text, Variables variables) {
        return new SeaTunnelFile(file, text, included -> TextFile.read(included, MAX_MEGABYTES), variables);
    }

    /** The file's text, in any encoding that a job file may have. */
    public static String text(Path file) {
        try {
            return TextFile.read(file, MAX_MEGABYTES);
        } catch (IOException e) {
            throw new InvalidJobException(Origin.NOWHERE, "the job file " + e.getMessage());
        }
    }

    private static String name(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "");
    }

    /** What the text holds, with no key validated and no reference followed. */
    public static Value.Mapping values(String yaml) {
        Value root = YamlValues.read(yaml, Origin::line);
        if (root instanceof Value.Mapping mapping) {
            return mapping;
        }
        throw new InvalidJobException(
                root.origin(), "a job file is a YAML map, with at least source.url and sink.url as key: value");
    }

    private static String withoutSecrets(String url) {
        return url.substring(url.lastIndexOf('@') + 1).split("[?;]", -1)[0];
    }
}
