package dev.bulkhead.engine.trace;

import dev.bulkhead.job.TraceSpec;
import dev.bulkhead.plugin.Warnings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes whole lines to numbered files, and deletes the oldest. Each process begins a file of its own. One thread uses it. */
final class TraceFiles extends OutputStream {
    private static final Pattern NAME = Pattern.compile("traces-([0-9]{9})\\.jsonl");

    private final Path folder;
    private final TraceSpec spec;
    private final Warnings warnings;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private Optional<Path> file = Optional.empty();

    TraceFiles(Path folder, TraceSpec spec, Warnings warnings) {
        this.folder = folder;
        this.spec = spec;
        this.warnings = warnings;
    }

    /** The oldest first. */
    static List<Path> in(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file ->
                            NAME.matcher(String.valueOf(file.getFileName())).matches())
                    .sorted()
                    .toList();
        }
    }

    @Override
    public void write(int letter) {
        write(new byte[] {(byte) letter}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int count) {
        line.write(bytes, from, count);
        if (count > 0 && bytes[from + count - 1] == '\n') {
            try {
                Files.write(current(), line.toByteArray(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            } catch (IOException unwritable) {
                file = Optional.empty();
                warnings.warn("Some traces were dropped, because " + folder
                        + " cannot be written. Check its disk and permissions.");
            }
            line.reset();
        }
    }

    private Path current() throws IOException {
        if (file.isEmpty() || Files.notExists(file.get()) || Files.size(file.get()) >= spec.fileBytes()) {
            List<Path> earlier = in(Files.createDirectories(folder));
            long last = earlier.isEmpty()
                    ? 0
                    : Long.parseLong(NAME.matcher(String.valueOf(
                                    earlier.get(earlier.size() - 1).getFileName()))
                            .replaceFirst("$1"));
            for (Path surplus : earlier.subList(0, Math.max(0, earlier.size() + 1 - spec.files()))) {
                Files.delete(surplus);
            }
            file = Optional.of(folder.resolve(String.format(Locale.ROOT, "traces-%09d.jsonl", last + 1)));
        }
        return file.get();
    }
}
