package dev.bulkhead.soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What one process holds, as the system and a full collection tell it. */
record Footprint(long pid, long heap, int threads, int connections, int files) {
    private static final Pattern TOTAL = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");
    private static final int GLANCES = 5;

    /** Each figure is the least of a few, since work in passing opens things and fills buffers. The heap's classes are left in a file. */
    static Footprint of(long pid, Path histogram) throws IOException {
        long heap = Long.MAX_VALUE;
        int threads = Integer.MAX_VALUE;
        int connections = Integer.MAX_VALUE;
        int files = Integer.MAX_VALUE;
        for (int glance = 0; glance < GLANCES; glance++) {
            heap = leastHeap(pid, heap, histogram);
            List<Path> open = entries(pid, "fd");
            int sockets = (int) open.stream().filter(Footprint::isSocket).count();
            threads = Math.min(threads, entries(pid, "task").size());
            connections = Math.min(connections, sockets);
            files = Math.min(files, open.size() - sockets);
            Wait.pause(Duration.ofMillis(150));
        }
        return new Footprint(pid, heap, threads, connections, files);
    }

    private static long leastHeap(long pid, long least, Path histogram) throws IOException {
        String classes = Programs.run(
                        Programs.ofJdk("jcmd"), "-J-XX:TieredStopAtLevel=1", String.valueOf(pid), "GC.class_histogram")
                .output();
        Matcher total = TOTAL.matcher(classes);
        if (!total.find()) {
            throw new IllegalStateException("The heap of process " + pid + " cannot be measured: " + classes);
        }
        long heap = Long.parseLong(total.group(1));
        if (heap < least) {
            Files.writeString(histogram, classes);
        }
        return Math.min(heap, least);
    }

    private static List<Path> entries(long pid, String folder) throws IOException {
        try (Stream<Path> entries = Files.list(Path.of("/proc/" + pid, folder))) {
            return entries.toList();
        }
    }

    private static boolean isSocket(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString().startsWith("socket:");
        } catch (IOException closed) {
            return false;
        }
    }

    /** The margins are for pools that fill, and for a cluster's leader, which may be another by then. */
    boolean hasOutgrown(Footprint early) {
        return heap > early.heap * 1.25 + 8e6
                || threads > early.threads + 12
                || connections > early.connections + 10
                || files > early.files + 10;
    }

    String since(Footprint early) {
        return String.format(
                Locale.ROOT,
                "heap %.1f -> %.1f MB, threads %d -> %d, connections %d -> %d, files %d -> %d",
                early.heap / 1e6,
                heap / 1e6,
                early.threads,
                threads,
                early.connections,
                connections,
                early.files,
                files);
    }
}
