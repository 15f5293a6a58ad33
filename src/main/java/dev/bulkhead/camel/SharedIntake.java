package dev.bulkhead.camel;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.yaml.Overrides;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Origin;
import dev.bulkhead.plugin.TopicConnector;
import dev.bulkhead.routing.hook.RoutedSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.camel.util.FileUtil;

/** An endpoint's sink, for as long as one of its producers is started. It connects when the first rows come. */
final class SharedIntake {

    private final BulkheadEndpoint endpoint;
    private int producers;
    private Optional<Job> job = Optional.empty();
    private Optional<Intake> intake = Optional.empty();

    SharedIntake(BulkheadEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    synchronized void enter() throws IOException {
        if (producers == 0) {
            job = Optional.of(endpoint.read(this::load));
        }
        producers++;
    }

    /** A sink that keeps its journal in the state folder gets one of its own, away from any run of the file. */
    private Job load(Path file) throws IOException {
        Path scratch = Files.createTempDirectory("bulkhead-producer");
        try {
            List<String> settings = new ArrayList<>(endpoint.options().settings());
            settings.add(Overrides.literal("state.dir", scratch.toString()));
            Job loaded = endpoint.load(file, settings, Connectors.load().withoutSource());
            List<Mistake> mistakes = unsupported(loaded).stream()
                    .map(problem -> new Mistake(Origin.NOWHERE, problem))
                    .toList();
            if (!mistakes.isEmpty()) {
                throw new InvalidJobException(mistakes);
            }
            return loaded;
        } catch (RuntimeException invalid) {
            FileUtil.removeDir(scratch.toFile());
            throw invalid;
        }
    }

    /** What would change the result if it were passed over. */
    private static List<String> unsupported(Job job) {
        List<String> problems = new ArrayList<>();
        if (!job.transforms().isEmpty()) {
            problems.add(
                    "transforms do not apply to rows that a route writes; keep them in the job that is consumed, and write"
                            + " through a file that has only a sink");
        }
        if (RoutedSink.of(job).isPresent()) {
            problems.add("its sink is a Camel endpoint; send to that one directly");
        }
        if (job.sink().end().connector() instanceof TopicConnector) {
            problems.add("only a job's own run writes to a Kafka sink; send to a kafka: endpoint");
        }
        if (Stream.concat(job.sink().schema().stream(), job.sink().table().stream())
                .anyMatch(template -> template.text().contains("${database_name}"))) {
            problems.add("rows that a route writes have no ${database_name}; write that name out");
        }
        return problems;
    }

    synchronized Intake get() throws WriteException {
        if (intake.isEmpty()) {
            intake = Optional.of(Intake.open(
                    job.orElseThrow(() -> new WriteException("The endpoint has been stopped.", false)),
                    endpoint.options()));
        }
        return intake.get();
    }

    synchronized void leave() {
        if (--producers == 0) {
            intake.ifPresent(Intake::close);
            job.ifPresent(ended -> FileUtil.removeDir(ended.stateDir().toFile()));
            intake = Optional.empty();
            job = Optional.empty();
        }
    }
}
