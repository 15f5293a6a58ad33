package dev.bulkhead.job.read;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.yaml.YamlText;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Value;
import dev.bulkhead.seatunnel.Translation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** A SeaTunnel file's translation, whose mistakes are reported together with those of the job that it has become. */
record TranslatedJob(Translation translation, List<String> overrides, Map<String, String> environment, String name) {

    <T> T read(Function<JobReader, T> reading) {
        List<Mistake> mistakes = new ArrayList<>(translation.mistakes());
        try {
            T result = reading.apply(new JobReader(List.of(translation.job()), overrides, environment, name));
            if (mistakes.isEmpty()) {
                return result;
            }
        } catch (InvalidJobException e) {
            if (mistakes.isEmpty()) {
                throw e;
            }
            e.mistakes().stream().filter(this::isNews).forEach(mistakes::add);
        }
        mistakes.sort(Comparator.comparingInt(mistake -> mistake.origin().line()));
        throw new InvalidJobException(mistakes);
    }

    /** A value that waits for its variable is checked when the YAML is run. */
    String yaml(Connectors connectors, Consumer<Mistake> notes) {
        try {
            read(reader -> reader.job(connectors));
        } catch (InvalidJobException e) {
            List<Mistake> mistakes = e.mistakes().stream()
                    .filter(mistake -> translation.mistakes().contains(mistake) || isNews(mistake))
                    .toList();
            if (!mistakes.isEmpty()) {
                throw new InvalidJobException(mistakes);
            }
        }
        translation.warnings().forEach(notes);
        Value.Mapping printable = new Concealment(notes).of(translation.job());
        return new YamlText().of(printable);
    }

    /** A key that the job lacks is one whose translation has failed, which has been said. */
    private boolean isNews(Mistake mistake) {
        return !mistake.origin().label().isEmpty() && !translation.undecided().contains(mistake.origin());
    }
}
