package dev.bulkhead.connector.file.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.file.source.folder.Format;
import dev.bulkhead.format.RowWriter;
import dev.bulkhead.format.parquet.Compression;
import dev.bulkhead.format.parquet.ParquetFormat;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.storage.Store;
import dev.bulkhead.testing.S3Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SavedFilesTest extends FolderCase {

    private static final String CLEAN = """
            id,name,price,zip,day,ok
            1,"Zoë, ""Z""\",1234.5,01234,2024-03-13,true
            2,"two
            lines",20.25,99999,2024-02-01,false
            3,,,,,
            """;

    private static final String SAVED =
            "id;name;price;zip;day;ok\r\n1;\"Zoë, \"\"Z\"\"\";1.234,5;01234;13.03.2024;TRUE\r\n\r\n"
                    + "2;\"two\nlines\";20,25;99999;01.02.2024;FALSE\r\n3;;;;;\r\n;;;;;\r\n";

    @Test
    void filesAsPeopleSaveThemGiveTheRowsOfACleanOne() throws IOException {
        put("clean.csv", CLEAN);
        Map<String, byte[]> saved = Map.of(
                "marked.csv",
                ("\uFEFF" + SAVED).getBytes(UTF_8),
                "windows.CSV",
                SAVED.getBytes(Charset.forName("windows-1252")),
                "titled.csv",
                ("Price list;;;;;\r\nMade by:;Ann;;;;\r\n\r\n" + SAVED).getBytes(StandardCharsets.UTF_16),
                "grouped.csv",
                ("Item;;Sale;;;\r\n" + SAVED).getBytes(UTF_8),
                "wide.csv",
                ("sep=;\r\n" + SAVED).getBytes(StandardCharsets.UTF_16LE),
                "packed.csv.gz",
                gzip(CLEAN.strip()),
                "tabs.tsv",
                SAVED.replace(';', '\t')
                        .replace("13.03.2024", "3/13/2024")
                        .replace("01.02.2024", "2/1/2024")
                        .getBytes(UTF_8),
                "ended.csv",
                SAVED.replace("\r\n", ";\r")
                        .replace("13.03.2024", "13 Mar 2024")
                        .getBytes(UTF_8),
                "padded.csv",
                CLEAN.replaceAll(",(?! )", ", ").getBytes(UTF_8),
                "lines.jsonl",
                """
                        {"id": 1, "name": "Zo\\u00eb, \\"Z\\"", "price": 1234.5, "zip": "01234", "day": "2024-03-13", "ok": true}

                        {"ok": false, "ID": 2, "name": "two\\nlines", "price": 20.25, "zip": "99999", "day": "2024-02-01"}
                        {"id": 3, "name": null}""".getBytes(UTF_8));
        saved.forEach(this::put);
        put("_draft.csv", "no\"rows");
        put("notes.docx", "no rows");

        assertThat(job.succeed().tables()).hasSize(saved.size() + 1);

        assertThat(types("clean")).isEqualTo("id bigint, name text, price numeric, zip text, day date, ok boolean");
        assertThat(rows("clean"))
                .containsExactly(
                        "(1,\"Zoë, \"\"Z\"\"\",1234.5,01234,2024-03-13,t)",
                        "(2,\"two\nlines\",20.25,99999,2024-02-01,f)",
                        "(3,,,,,)");
        for (String file : saved.keySet()) {
            assertThat(types(Format.stem(file))).as(file).isEqualTo(types("clean"));
            assertThat(rows(Format.stem(file))).as(file).isEqualTo(rows("clean"));
        }
        assertThat(job.warnings()).anyMatch(warning -> warning.contains("notes.docx"));
    }

    @Test
    void whatIsAmbiguousOrBadFailsItsTableAndSaysWhere() throws IOException {
        put("days.csv", "id,day\n1,01/02/2024\n");
        put("sums.csv", "id;sum\n1;7\n2;1.234\n");
        put("ragged.csv", "id,note\n1,\"a\nb\"\n2,b,c\n");
        put("open.csv", "id,note\n1,a\n2,\"b\n3,c\n");
        put("broken.jsonl", "{\"id\": 1}\n{\"id\": \n");
        put("bare.csv", "1,a\n2,b\n");
        put("cut.csv.gz", Arrays.copyOf(gzip(CLEAN), 40));
        put("ends.csv", "a,b\n1,\"x\r\"\n2,y\n");
        put("dirty.csv", "n\n1\n2\nn/a\n");
        put("long.csv", "big,phone,doc\n123456789012345678901234567890,+49123,1e5\n");

        Map<String, TableFailure> failures = job.failures();

        assertThat(failures).containsOnlyKeys("days", "sums", "ragged", "open", "broken", "bare", "cut");
        assertThat(failures.get("days").message()).contains("days.csv, line 2", "source.date_order");
        assertThat(failures.get("sums").message()).contains("sums.csv, line 3", "source.decimal_separator");
        assertThat(failures.get("ragged").message()).contains("ragged.csv, line 4 has 3 values for 2 columns");
        assertThat(failures.get("open").message()).contains("open.csv, line 3", "not closed");
        assertThat(failures.get("broken").message()).contains("broken.jsonl, line 2");
        assertThat(failures.get("bare").hint()).contains("source.header: false");
        assertThat(failures.get("cut").message()).contains("cut.csv.gz is damaged");
        assertThat(job.warnings()).anyMatch(warning -> warning.matches(".*n is text because of .*dirty.csv, line 4.*"));
        assertThat(rows("ends")).containsExactly("(1,\"x\r\")", "(2,y)");
        assertThat(rows("long")).containsExactly("(123456789012345678901234567890,+49123,1e5)");

        job.set("source.tables", "[days, sums, ragged, open, broken, bare]")
                .set("source.date_order", "MDY")
                .text("source.decimal_separator", ",")
                .set(
                        "source.files",
                        "[{table: bare, header: false, columns: [{name: n, type: smallint}, word], key: [n]}]")
                .set("dead_letters.enabled", "true");
        assertThat(job.succeed().tables().stream()
                        .mapToLong(TableStatus::deadLetters)
                        .sum())
                .isEqualTo(3);
        assertThat(rows("days")).containsExactly("(1,2024-01-02)");
        assertThat(rows("sums")).containsExactly("(1,7)", "(2,1234)");
        assertThat(rows("open")).containsExactly("(1,a)", "(3,c)");
        assertThat(types("bare")).isEqualTo("n smallint, word text");
    }

    @Test
    void aTablesFilesAreJoinedByNameAndTheLastRowOfAKeyCounts() {
        put("t/9.csv", "id,Name\n1,old\n2,b\n");
        put("t/10.csv", "NAME ;price;ID\nnew;1,5;1\n");
        put("t/more/1.jsonl", "{\"id\": 3, \"tags\": [1, {\"a\": 2}]}\n");

        job.set("source.key", "[id]").succeed();

        assertThat(sink.rows("SELECT concat_ws('/', id, \"Name\", price, tags) FROM t ORDER BY id"))
                .containsExactly("1/new/1.5", "2/b", "3/[1, {\"a\": 2}]");
    }

    @Test
    void aLargeFileIsReadInChunksAndItsLateValuesStillDecideTheTypes() {
        String rows = IntStream.rangeClosed(1, 50_000)
                .mapToObj(id -> id + "," + id + ",\"a, \"\"b\"\"\n" + id + ",c\",5\" x\n")
                .collect(joining("", "id,n,note,size\n", ""));
        put("late.csv", (rows + "0,0.5,é,\n").getBytes(Charset.forName("windows-1252")));
        put("bad.csv", rows + "0,1\n");
        put("sparse.csv", "id,day\n" + "1000000000,\n".repeat(100_000) + "2,2024-03-13\n");

        Map<String, TableFailure> failures =
                job.set("source.chunk_size", "300kB").failures();

        assertThat(failures).containsOnlyKeys("bad");
        assertThat(types("sparse")).isEqualTo("id bigint, day date");
        assertThat(failures.get("bad").message()).contains("bad.csv, line 100002 ");
        assertThat(
                        sink.value(
                                "SELECT concat_ws('/', count(DISTINCT id), count(*), min(n), min(note) FILTER (WHERE id = 0)) FROM late"))
                .isEqualTo("50001/50001/0.5/é");
        assertThat(job.warnings()).anyMatch(warning -> warning.contains("late.csv, line 100002"));
    }

    @Test
    void parquetKeepsItsTypesBesideOtherFiles() throws IOException {
        List<Column> columns = List.of(
                Column.plain("Id", DataType.of(Kind.INTEGER), "integer"),
                Column.plain("price", new DataType(Kind.DECIMAL, 6, 2), "numeric(6,2)"));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (RowWriter writer = new ParquetFormat(Compression.SNAPPY)
                .writer(TableSchema.of(new TablePath("", "t"), "file", columns), bytes)) {
            writer.write(new RowValues(List.of("1", "1.50"), Set.of()).toBatch());
            writer.finish();
        }
        put("alone.parquet", bytes.toByteArray());
        put("mixed/1.parquet", bytes.toByteArray());
        put("mixed/2.csv", "id,note\n2,a\n");

        job.succeed();

        assertThat(types("alone")).isEqualTo("Id integer, price numeric");
        assertThat(rows("mixed")).containsExactly("(1,1.50,)", "(2,,a)");
    }

    @Test
    void aBucketIsReadAndEmptiedLikeAFolder() throws IOException {
        S3Server server = S3Server.shared();
        String location = server.newLocation();
        server.settings().forEach((key, value) -> job.text("source." + key, value));
        job.text("source.path", location)
                .set("source.post_sync_action", "backup")
                .text("source.backup_path", location + "/done");
        try (Store store = server.store(location)) {
            try (dev.bulkhead.storage.Draft file = store.create("t/1.csv.gz")) {
                file.write(gzip(CLEAN));
                file.publish();
            }

            job.succeed();
            job.succeed();

            assertThat(rows("t")).hasSize(3);
            assertThat(store.list("")).extracting(file -> file.name()).containsExactly("done/t/1.csv.gz");
        }
    }

    @Test
    void aDecimalSeparatorSettlesNoLateDate() {
        put("t.csv", "id,day\n" + "1000000000,2024-03-13\n".repeat(60_000) + "2,01/02/2024\n");

        assertThat(job.text("source.decimal_separator", ".").failures())
                .hasEntrySatisfying(
                        "t", failure -> assertThat(failure.message()).contains("line 60002", "source.date_order"));
    }

    @Test
    void theDateOrderAlsoCountsBetweenPoints() {
        put("t.csv", "day\n01.02.2024\n03.13.2024\n");

        job.set("source.date_order", "MDY").succeed();

        assertThat(rows("t")).containsExactly("(2024-01-02)", "(2024-03-13)");
    }

    @Test
    void aHeaderThatMayBeARowGetsAWarning() {
        put("t.csv", "ann,1\nbob,2\n");

        job.succeed();

        assertThat(job.warnings()).anyMatch(warning -> warning.contains("source.header: false"));
    }
}
