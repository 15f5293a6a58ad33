package dev.bulkhead.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.option.Origin;
import dev.bulkhead.option.Value;
import dev.bulkhead.state.StoreSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/** Reads jobs. Every method throws an {@link InvalidJobException} that holds all the mistakes that it found. */
public final class JobFile {

    private static final int MAX_MEGABYTES = 8;

    private JobFile() {}

    /** {@code overrides} are {@code KEY=VALUE} pairs that replace the file's values. */
    public static Job load(Path file, List<String> overrides, Map<String, String> environment, Connectors connectors) {
        return reader(file, overrides, environment).job(connectors);
    }

    /** A job that sees no environment variables. */
    public static Job parse(String yaml, String defaultName, Connectors connectors) {
        return new JobReader(List.of(root(yaml)), List.of(), Map.of(), defaultName).job(connectors);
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
        return reader(file, overrides, environment).home();
    }

    /** The job's state store. The rest of the file is not validated. */
    public static StoreSpec store(Path file, List<String> overrides, Map<String, String> environment) {
        return reader(file, overrides, environment).store();
    }

    private static JobReader reader(Path file, List<String> overrides, Map<String, String> environment) {
        String text;
        try {
            text = TextFile.read(file, MAX_MEGABYTES);
        } catch (IOException e) {
            throw new InvalidJobException(Origin.NOWHERE, "the job file " + e.getMessage());
        }
        String name = String.valueOf(file.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "");
        return new JobReader(List.of(root(text)), overrides, environment, name);
    }

    private static Value.Mapping root(String yaml) {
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
