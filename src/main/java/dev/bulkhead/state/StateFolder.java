package dev.bulkhead.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.bulkhead.json.Json;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.outlet.OutletConnector;
import dev.bulkhead.staging.StagingSink;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's own files. One process at a time holds it; any of that process's threads may write. */
public final class StateFolder implements AutoCloseable {

    public static final String METRICS = "metrics.prom";
    public static final String CLOSING = "closing";

    /** The folder of a streaming job's parked changes. */
    public static final String BACKLOG = "backlog";

    /** The folder of traced rows. */
    public static final String TRACES = "traces";

    /** The folder of files that no later process needs. */
    public static final String SCRATCH = "scratch";

    static final String DIED =
            "The job's process died before it finished; its tables are shown as last recorded. Run it again";

    private static final String SUMMARY = "summary.json";
    private static final String STATUS = "status.json";
    private static final String DRAFT = ".next";
    private static final Set<String> OWN = Set.of(SUMMARY, STATUS, METRICS, CLOSING, H2Store.FILE, EndpointFile.NAME);

    private final Path folder;
    private final FolderLock lock;
    private final SummaryJson summaries = new SummaryJson();
    private @Nullable String runner;
    private @Nullable Thread stopWatcher;
    private @Nullable CountedStore store;

    private StateFolder(Path folder, FolderLock lock) {
        this.folder = folder;
        this.lock = lock;
    }

    /** Takes the folder for a run of the job, which others then see as running. Otherwise like {@link #hold}. */
    public static StateFolder lock(Path folder) throws IOException {
        StateFolder state = hold(folder);
        try {
            state.announce(Optional.empty());
            return state;
        } catch (IOException e) {
            state.close();
            throw e;
        }
    }

    /**
     * Takes the folder for work other than a run, and leaves the last run's status as it is. Creates the folder if
     * need be, and throws a {@link JobAlreadyRunningException} if it is taken.
     */
    public static StateFolder hold(Path folder) throws IOException {
        StateFolder state;
        try {
            state = new StateFolder(folder, FolderLock.acquire(folder));
        } catch (IOException e) {
            throw FileErrors.unusable(folder, e);
        }
        try {
            Path status = folder.resolve(STATUS);
            if (Files.exists(status)) {
                StatusJson.read(text(status), status);
            }
            return state;
        } catch (IOException e) {
            state.close();
            throw e;
        }
    }

    /** How the job that uses the folder stands, or nothing if it has never run. Any process may ask at any time. */
    public static Optional<JobReport> readStatus(Path folder, String job) throws IOException {
        Path file = folder.resolve(STATUS);
        if (Files.notExists(file)) {
            return Optional.empty();
        }
        record Seen(String status, boolean running) {}
        Seen seen;
        try {
            seen = FolderLock.probe(folder, runner -> new Seen(text(file), runner.isPresent()));
        } catch (IOException e) {
            throw FileErrors.unusable(folder, e);
        }
        JobReport last = StatusJson.read(seen.status(), file)
                .orElseThrow(() -> new IOException(file + " is damaged. The job's next run replaces it"));
        boolean died = last.status() == JobStatus.RUNNING && !seen.running();
        return Optional.of(new JobReport(
                        last.job().isEmpty() ? job : last.job(),
                        last.kind(),
                        died ? JobStatus.FAILED : last.status(),
                        died ? DIED : last.error(),
                        last.failedFast(),
                        last.tables(),
                        last.elapsed())
                .by(last.workers()));
    }

    /** The name of the process that runs the job, if one does. Each process has another. */
    public static Optional<String> runner(Path folder) throws IOException {
        try {
            return FolderLock.runner(folder);
        } catch (IOException e) {
            throw FileErrors.unusable(folder, e);
        }
    }

    public static boolean holdsStatus(Path folder) {
        return Files.isRegularFile(folder.resolve(STATUS));
    }

    public static Path summaryFile(Path folder) {
        return folder.resolve(SUMMARY);
    }

    /** Lets others see the job as running. Whoever sees that also finds its endpoint, if it has one, and no older one. */
    public synchronized void announce(Optional<EndpointFile> endpoint) throws IOException {
        try {
            delete(name ->
                    StopRequests.isRequest(name) || name.equals(H2Store.DRAFT) || name.equals(EndpointFile.NAME));
            if (endpoint.isPresent()) {
                Path next = folder.resolve(EndpointFile.NAME + DRAFT);
                endpoint.get().create(next);
                Files.move(next, folder.resolve(EndpointFile.NAME), StandardCopyOption.ATOMIC_MOVE);
            }
            runner = lock.announce();
        } catch (IOException e) {
            throw FileErrors.unusable(folder, e);
        }
        // From now on the last run's ending must not pass for this one's.
        writeStatus(new JobReport("", RunKind.NEW, JobStatus.RUNNING, null, false, List.of(), Duration.ZERO));
    }

    public synchronized void writeSummary(JobReport report) throws IOException {
        replace(SUMMARY, Json.object(json -> summaries.writeFields(report, json), true), report);
    }

    public synchronized void writeStatus(JobReport report) throws IOException {
        replace(STATUS, Json.object(json -> StatusJson.writeFields(report, json), false), report);
    }

    /** The job's store, open for writing until the folder is closed. */
    public synchronized CountedStore store(StoreSpec spec) {
        if (store == null) {
            store = new CountedStore(spec.writer());
        }
        return store;
    }

    /** Runs the action once, on a thread of its own, when another process asks this run to stop. */
    public synchronized void onStopRequest(Runnable action) {
        stopWatcher = StopRequests.watch(folder, requireNonNull(runner, "the folder is not held for a run"), action);
    }

    /** Deletes the job's own files, and the folder unless something else lies there. Returns whether it is gone. */
    public synchronized boolean erase() throws IOException {
        try {
            delete(name -> OWN.contains(name.endsWith(DRAFT) ? name.substring(0, name.length() - DRAFT.length()) : name)
                    || StopRequests.isRequest(name));
            deleteTree(folder.resolve(BACKLOG));
            deleteTree(folder.resolve(SCRATCH));
            deleteTree(folder.resolve(OutletConnector.JOURNALS));
            deleteTree(folder.resolve(StagingSink.FOLDER));
            deleteTree(folder.resolve(TRACES));
            Files.deleteIfExists(folder.resolve(FolderLock.FILE));
        } catch (IOException e) {
            throw FileErrors.unusable(folder, e);
        }
        close();
        // A link to the folder is the user's, and this would delete it whatever the folder holds.
        return !Files.isSymbolicLink(folder) && folder.toFile().delete();
    }

    @Override
    public synchronized void close() throws IOException {
        try (lock) {
            if (stopWatcher != null) {
                stopWatcher.interrupt();
            }
            if (runner != null) {
                runner = null;
                // One that stays is harmless, since it is read only while a job runs.
                var unused = folder.resolve(EndpointFile.NAME).toFile().delete();
            }
            if (store != null) {
                store.close();
            }
        }
    }

    private static void deleteTree(Path root) throws IOException {
        if (Files.isDirectory(root)) {
            // The root may be the user's link to another disk, and stays then. Links below it are not followed.
            try (Stream<Path> tree = Files.walk(root.toRealPath())) {
                for (Path file : tree.skip(Files.isSymbolicLink(root) ? 1 : 0)
                        .sorted(Comparator.reverseOrder())
                        .toList()) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    private void delete(Predicate<String> chosen) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                if (chosen.test(String.valueOf(file.getFileName())) && !Files.isDirectory(file)) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }

    /** Writes through a stream, since an interrupt would close a channel and lose a canceled job's summary. */
    private void replace(String name, byte[] content, JobReport report) throws IOException {
        Path next = folder.resolve(name + DRAFT);
        try {
            try (FileOutputStream out = new FileOutputStream(next.toFile())) {
                out.write(content);
                out.write('\n');
                if (report.status() != JobStatus.RUNNING) {
                    out.getFD().sync();
                }
            }
            Files.move(next, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw FileErrors.unusable(folder, e);
        }
    }
}
