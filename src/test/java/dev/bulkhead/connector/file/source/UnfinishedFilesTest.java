package dev.bulkhead.connector.file.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.file.source.folder.DataFile;
import dev.bulkhead.connector.file.source.folder.Format;
import dev.bulkhead.connector.file.source.folder.Stillness;
import dev.bulkhead.option.Options;
import dev.bulkhead.storage.Store;
import dev.bulkhead.testing.TestFiles;
import dev.bulkhead.testing.TestJob;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers that pause in the middle of a file, while a job watches their folder and deletes what it has read. */
class UnfinishedFilesTest extends WatchCase {

    @BeforeEach
    void delete() {
        job.set("source.post_sync_action", "delete");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aWriterThatKeepsItsFileOpenMayPauseWhileOthersPass() throws IOException {
        put("t/1.csv", "id\n1\n");
        Path slow = inbox.resolve("t/2.csv");
        try (Writer writer = Files.newBufferedWriter(slow)) {
            writer.append("id\n2\n").flush();
            start();
            awaitRows("t", "(1)");
            Path later = put("t/3.csv", "id\n3\n");
            until(() -> assertThat(later).doesNotExist());
            assertThat(rows("t")).containsExactly("(1)", "(3)");
            writer.append("4\n");
        }
        until(() -> assertThat(slow).doesNotExist());
        assertThat(rows("t")).containsExactly("(1)", "(2)", "(3)", "(4)");
        assertThat(job.announced()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv.gz", "parquet"})
    void halfOfAPackedFileGivesNoRowAndNoDeadLetterUntilItsRestComes(String extension) throws IOException {
        List<byte[]> files = new ArrayList<>();
        for (String rows : List.of("0, 0", "1, 3000")) {
            files.add(packed(extension, "SELECT g AS id, md5(g::text) AS note FROM generate_series(" + rows + ") g"));
        }
        job.set("dead_letters.enabled", "true");
        put("unharmed.csv", "id\n1\n");
        put("t/1." + extension, files.get(0));
        start();
        until(() -> assertThat(inbox.resolve("t")).isEmptyDirectory());

        byte[] whole = files.get(1);
        Path file = put("t/2." + extension, Arrays.copyOf(whole, whole.length / 2));
        until(() -> assertThat(job.announced())
                .anyMatch(failure -> failure.message().contains("2." + extension)));
        assertThat(rows("t")).hasSize(1);
        Files.write(file, Arrays.copyOfRange(whole, whole.length / 2, whole.length), StandardOpenOption.APPEND);

        until(() -> assertThat(file).doesNotExist());
        assertThat(sink.value("SELECT count(*) || '/' || count(DISTINCT id) FROM t"))
                .isEqualTo("3001/3001");
        assertThat(job.control().orElseThrow().report().tables()).allMatch(table -> table.deadLetters() == 0);
    }

    @Test
    void aFileThatEndsWithinALineAMemberOrItsFooterIsWaitedForLonger() throws IOException {
        assertThat(isComplete(put("1.csv", "id\n1\n"), 0)).isFalse();
        assertThat(isComplete(put("1.csv", "id\n1\n"), 2)).isTrue();
        assertThat(isComplete(put("1.csv", "id\n1"), 2)).isFalse();
        assertThat(isComplete(put("1.csv", "id\n1"), 6)).isTrue();
        byte[] packed = gzip("id\n1\n");
        assertThat(isComplete(put("1.csv.gz", packed), 2)).isTrue();
        assertThat(isComplete(put("1.csv.gz", Arrays.copyOf(packed, packed.length - 1)), 2))
                .isFalse();
        assertThat(isComplete(put("1.parquet", "PAR1 rows PAR1"), 2)).isTrue();
        assertThat(isComplete(put("1.parquet", "PAR1 rows\n"), 2)).isFalse();
    }

    /** With a settling time of one hour. */
    private boolean isComplete(Path path, int hoursOld) throws IOException {
        String name = String.valueOf(path.getFileName());
        Files.setLastModifiedTime(path, FileTime.from(Instant.now().minus(Duration.ofHours(hoursOld))));
        try (Store store = Store.open(inbox.toString(), Options.DEFAULTS)) {
            DataFile file = new DataFile(
                    store, store.stat(name).orElseThrow(), Format.of(name).orElseThrow(), false, Optional.empty());
            return new Stillness(Duration.ofHours(1), true).complete(file).isPresent();
        }
    }

    private byte[] packed(String extension, String query) throws IOException {
        sink.execute("DROP TABLE IF EXISTS origin; CREATE TABLE origin AS " + query);
        TestFiles files = TestFiles.local();
        files.sinkOf(TestJob.between(sink, sink))
                .set("sink.format", extension.equals("parquet") ? "parquet" : "csv")
                .set("sink.compression", "gzip")
                .succeed();
        return Files.readAllBytes(
                Path.of(files.store().locate(files.files("public.origin").get(0).name())));
    }
}
