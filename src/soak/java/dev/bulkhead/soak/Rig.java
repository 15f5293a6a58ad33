package dev.bulkhead.soak;

import dev.bulkhead.testing.Unchecked;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All servers, proxies and processes of one combination. Everything listens on loopback. */
final class Rig implements AutoCloseable {
    private static final String JOB = """
            name: soak
            mode: streaming
            parallelism: 3
            multi_table:
              failure_policy: CONTINUE_OTHER_TABLES
              lock_timeout: 2s
              heal_interval: 2s
              max_fresh_copies: 10000
            checkpoint: {interval: 1s, timeout: 30s}
            job.retry: {times: 1000, interval: 100ms}
            """;

    private final List<AutoCloseable> opened = new ArrayList<>();
    private final List<Worker> workers = new ArrayList<>();
    private final Path folder;
    private final Database source;
    private final Link sourceLink;
    private final Sink sink;
    private final Optional<Cluster> cluster;

    Rig(Settings settings, List<SourceTable> tables, Path folder, Report report) throws IOException {
        this.folder = folder;
        try {
            List<StateDisk> disks = new ArrayList<>();
            for (int number = 1; number <= settings.workers(); number++) {
                disks.add(own(new StateDisk(
                        folder.resolve("w" + number), settings.kinds().contains(Kind.FILL_DISK))));
            }
            source = own(Database.start(settings.source()));
            SourceSiege.admitJob(source, tables);
            sourceLink = own(new Link(source.server().port()));
            sink = own(settings.database()
                    .<Sink>map(dialect -> new DatabaseSink(dialect, tables))
                    .orElseGet(() -> new IcebergSink(
                            source.dialect().pick("public", source.data().name()))));
            cluster = settings.workers() > 1 ? Optional.of(own(new Cluster())) : Optional.empty();
            String classPath = classPath(settings);
            for (StateDisk disk : disks) {
                String name = "w" + (workers.size() + 1);
                workers.add(own(new Worker(name, disk, folder, job(name, disks.size()), classPath, report)));
            }
        } catch (IOException | RuntimeException failure) {
            close();
            throw failure;
        }
    }

    private <T extends AutoCloseable> T own(T part) {
        opened.add(0, part);
        return part;
    }

    private String job(String worker, int count) {
        return JOB + "source: {url: '" + source.urlThrough(sourceLink) + "', user: "
                + Database.JOB_USER + ", chunk_size: 128kB, discovery_interval: 3s}\n"
                + "sink: " + sink.settings() + "\n"
                + cluster.map(shared -> shared.settings(worker, count)).orElse("");
    }

    /** The jar alone if {@code bin/soak} names one, and else this process's classes. */
    private String classPath(Settings settings) throws IOException {
        Path broken = folder.resolve("classes");
        if (settings.without().isPresent()) {
            settings.without().get().breakIn(broken);
        }
        String product = System.getProperty("bulkhead.jar", System.getProperty("java.class.path"));
        return Stream.concat(
                        settings.without().map(any -> broken).stream(),
                        Stream.of(product.split(File.pathSeparator)).map(Path::of))
                .map(entry -> entry.toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
    }

    Database source() {
        return source;
    }

    Sink sink() {
        return sink;
    }

    Crashable broker() {
        return cluster.orElseThrow();
    }

    Link link(String name) {
        return switch (name) {
            case "source" -> sourceLink;
            case "sink" -> sink.link();
            default -> cluster.orElseThrow().link();
        };
    }

    List<Worker> workers() {
        return workers;
    }

    Worker worker(String name) {
        return workers.stream()
                .filter(worker -> worker.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** Ends everything, and leaves the state folders and both ends' files beside the logs. */
    void keep() {
        workers.forEach(Worker::end);
        workers.forEach(worker -> worker.disk().keep());
        source.crash();
        Programs.copy(source.server().folder(), folder.resolve("source"));
        sink.keepIn(folder.resolve("sink"));
    }

    @Override
    public void close() {
        for (AutoCloseable part : opened) {
            Unchecked.get(() -> {
                part.close();
                return part;
            });
        }
    }
}
