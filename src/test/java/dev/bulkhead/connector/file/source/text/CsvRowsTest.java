package dev.bulkhead.connector.file.source.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.file.source.FolderCase;
import dev.bulkhead.connector.file.source.folder.DataFile;
import dev.bulkhead.connector.file.source.folder.Format;
import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.connector.file.source.value.Utf8;
import dev.bulkhead.model.Batch;
import dev.bulkhead.option.Options;
import dev.bulkhead.storage.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CsvRowsTest {

    /** Each letter is a byte. Among them are an umlaut, a space that does not break, an emoji, and some that are no UTF-8. */
    private static final List<String> PIECES = List.of(
            "a",
            "NA",
            "12.5",
            "some more letters",
            " ",
            "\t",
            "\\",
            "\0",
            "\"",
            "\"",
            ",",
            ";",
            "\n",
            "\r",
            "\r\n",
            "\u00c3\u00a4",
            "\u00c2\u00a0",
            "\u00f0\u009f\u0098\u0080",
            "\u00e4",
            "\u00e2\u0082",
            "\u00ed\u00a0\u0080");

    private static final List<String> ENDS = List.of("\n", "\n", "\r\n", "\r");

    private final Random random = new Random(1);

    @TempDir
    Path folder;

    @Test
    void theScannerReadsAnyFileAsTheParserDoes() throws IOException {
        try (Store store = Store.open(folder.toString(), Options.DEFAULTS)) {
            for (int round = 0; round < 2500; round++) {
                String separator = List.of(",", ";", "\t").get(round % 3);
                String text = file(separator, round % 4 == 0);
                Part part = part(store, text.getBytes(ISO_8859_1));
                CsvStyle style = style(separator);

                assertThat(read(part, style, 1 + random.nextInt(round % 2 == 0 ? 20 : 2000)))
                        .as("%s in %s", text, style)
                        .isEqualTo(read(part, style, 0));
            }
        }
    }

    @Test
    void aRowThatIsTooLongForTheScannerIsLeftToTheParser() throws IOException {
        String wide = "x".repeat(5 << 20);
        try (Store store = Store.open(folder.toString(), Options.DEFAULTS)) {
            Part part = part(store, FolderCase.gzip("1,\"a\nb\",c\n2," + wide + ",c\n3,b,c"));
            CsvStyle style = new CsvStyle(
                    new CsvStyle.Syntax(",", '"', false),
                    1,
                    List.of("a", "b", "c"),
                    Set.of(),
                    3,
                    false,
                    List.of(),
                    false);

            assertThat(read(part, style, 1000).stream().map(row -> row.replace(wide, "WIDE")))
                    .containsExactly("line 1: 1\ta\\nb\tc\t", "line 3: 2\tWIDE\tc\t", "line 4: 3\tb\tc\t");
        }
    }

    private Part part(Store store, byte[] bytes) throws IOException {
        Files.write(folder.resolve("t.csv"), bytes);
        return Part.whole(new DataFile(store, store.stat("t.csv").orElseThrow(), Format.CSV, true, Optional.empty()));
    }

    private CsvStyle style(String separator) {
        return new CsvStyle(
                new CsvStyle.Syntax(separator, '"', false),
                random.nextInt(3) == 0 ? 2 + random.nextInt(2) : 1,
                List.of("a", "b", "c"),
                Set.of(),
                1 + random.nextInt(3),
                random.nextBoolean(),
                random.nextBoolean() ? List.of("NA", "\"") : List.of(),
                random.nextBoolean());
    }

    private String file(String separator, boolean careless) {
        StringBuilder text = new StringBuilder(random.nextInt(5) == 0 ? "\u00ef\u00bb\u00bf" : "");
        for (int rows = random.nextInt(8); rows > 0; rows--) {
            for (int values = random.nextInt(6) == 0 ? random.nextInt(20) : 3; values > 0; values--) {
                StringBuilder value = new StringBuilder();
                random.ints(random.nextInt(4), 0, PIECES.size()).forEach(piece -> value.append(PIECES.get(piece)));
                String letters = value.toString();
                boolean quoted = random.nextInt(4) == 0 || (!careless && letters.matches("(?s)\".*|.*[,;\t\r\n].*"));
                text.append(quoted ? '"' + letters.replace("\"", "\"\"") + '"' : letters)
                        .append(values > 1 ? separator : "");
            }
            text.append(rows == 1 && random.nextBoolean() ? "" : ENDS.get(random.nextInt(ENDS.size())));
        }
        return text.toString();
    }

    private static List<String> read(Part part, CsvStyle style, int scannedBytes) throws IOException {
        List<String> found = new ArrayList<>();
        Row row = new Row();
        try (Rows rows = new CsvRows(part, UTF_8, style, scannedBytes)) {
            while (rows.next(row)) {
                Batch batch = new Batch();
                StringBuilder faults = new StringBuilder(row.fault == null ? "" : row.fault);
                for (int place = 0; place < row.count; place++) {
                    if (row.isNull(place)) {
                        Utf8.putNull(batch);
                    } else if (!Utf8.put(row, place, batch)) {
                        faults.append(" unreadable ").append(row.text(place));
                    }
                }
                found.add(
                        "line " + row.line + ": " + new String(batch.bytes(), 0, batch.length(), ISO_8859_1) + faults);
            }
        }
        return found;
    }
}
