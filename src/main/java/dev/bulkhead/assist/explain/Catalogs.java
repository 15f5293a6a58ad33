package dev.bulkhead.assist.explain;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Remedy;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.plugin.Advisor;
import dev.bulkhead.plugin.Connector;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gets the SQL for failures from their connectors, with the servers' help where that is to be had. */
public final class Catalogs implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Connectors connectors;
    private final Optional<Consultant> source;
    private final Optional<Consultant> sink;
    private final Optional<Job> job;

    private Catalogs(Connectors connectors, Optional<Job> job, Duration patience) {
        this.connectors = connectors;
        this.job = job;
        this.source = job.map(known -> new Consultant(known.source().end(), patience));
        this.sink = job.map(known -> new Consultant(known.sink().end(), patience));
    }

    /** Connects to nothing. */
    public static Catalogs offline() {
        return new Catalogs(Connectors.load(), Optional.empty(), PATIENCE);
    }

    /** Reads the catalogs of the job's ends, as its own users. */
    public static Catalogs of(Job job) {
        return of(job, PATIENCE);
    }

    static Catalogs of(Job job, Duration patience) {
        return new Catalogs(Connectors.load(), Optional.of(job), patience);
    }

    List<Remedy> remedies(TableFailure failure) {
        Evidence evidence = failure.evidence();
        Optional<Advisor> advisor = connectors.all().stream()
                .filter(connector -> connector.name().equals(evidence.connector()))
                .findFirst()
                .flatMap(Connector::advisor);
        if (advisor.isEmpty() || evidence.object().isEmpty() || evidence.cause() == Cause.UNKNOWN) {
            return List.of();
        }
        return (evidence.atSource() ? source : sink)
                .flatMap(end -> end.ask(catalog -> advisor.get().remedies(failure, Optional.of(catalog))))
                .orElseGet(() -> unaided(advisor.get(), failure));
    }

    private static List<Remedy> unaided(Advisor advisor, TableFailure failure) {
        try {
            return advisor.remedies(failure, Optional.empty());
        } catch (SQLException impossible) {
            throw new IllegalStateException("An advisor failed without a connection", impossible);
        }
    }

    List<Remedy> remediesForSink() {
        return job.flatMap(known -> known.sink().end().connector().advisor())
                .flatMap(advisor -> sink.flatMap(end -> end.ask(advisor::remediesForSink)))
                .orElse(List.of());
    }

    /** Says where the remedies had to do without a catalog. */
    List<String> notes() {
        if (job.isEmpty()) {
            return List.of(
                    "No server was asked, so SQL that needs a catalog is left out. With the job file, explain reads both.");
        }
        return Stream.of(note("source", source), note("sink", sink))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<String> note(String role, Optional<Consultant> end) {
        return end.filter(Consultant::hasFailed)
                .map(
                        any -> "The " + role
                                + " did not answer just now, so SQL that needs its catalog is left out. bulkhead check says why.");
    }

    @Override
    public void close() {
        source.ifPresent(Consultant::close);
        sink.ifPresent(Consultant::close);
    }
}
