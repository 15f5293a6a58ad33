package dev.bulkhead.connector.file.source.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.file.source.folder.Settings;
import dev.bulkhead.connector.file.source.text.Row;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.TypedRow;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SpellingsTest {

    private static final List<String> SEEDS = List.of(
            "2024-02-29 23:59:59.123456+00",
            "2023-02-28T00:00:00Z",
            "1999-12-31",
            "2024-01-01 10:00:00",
            "12:30:45.5",
            "-1234.50",
            "0",
            "922337203685477580",
            "true",
            "TRUE",
            "FaLsE",
            "0.00012345678901234567",
            "10.00000000000000001",
            "2024-01-01 10:00:00+00:00",
            "0a1b2c3d-0000-4000-8000-00000000000f");

    private final Spellings spellings = new Spellings(new Settings(List.of(Options.DEFAULTS)));

    @Test
    void theQuickWayTakesNothingThatTheCarefulOneReadsOtherwise() {
        Random random = new Random(1);
        int plain = 0;
        for (int round = 0; round < 30_000; round++) {
            byte[] text = SEEDS.get(round % SEEDS.size()).getBytes(UTF_8);
            text[random.nextInt(text.length)] = (byte) "0123456789-.: T".charAt(random.nextInt(15));
            int length = random.nextInt(4) == 0 ? 1 + random.nextInt(text.length) : text.length;
            int kinds = Plain.kinds(text, 0, length) & ~(Kinds.SMALLINT | Kinds.INTEGER);
            if (kinds != 0) {
                String given = new String(text, 0, length, UTF_8);
                Value value = spellings.read(given, Row.Form.TEXT, Reading.FIRST);
                Kind kind = Kinds.best(kinds).kind();
                Batch batch = new Batch();
                Utf8.putPlain(kind, text, 0, length, batch);
                assertThat(value.kinds()).as(given).isEqualTo(kinds);
                assertThat(TypedRow.parse(kind, new String(batch.bytes(), 0, batch.length() - 1, UTF_8)))
                        .as(given)
                        .isEqualTo(TypedRow.parse(kind, value.spelled()));
                plain++;
            }
        }
        assertThat(plain).isGreaterThan(5000);
    }

    @Test
    void aRegionalSpellingIsRewrittenToWhatTheCarefulWayReads() {
        List<String> seeds = List.of(
                "-1.234.567,50",
                "1,234,567.25",
                "192.168.100.200",
                "12,5",
                "0,123",
                "1.234",
                "29.02.2024",
                "1/2/2024 3:04",
                "12-11-1999 23:59:59",
                "2024-03-01T00:30:00.25+02:00",
                "9999-12-31 22:00:00-03",
                "2023-12-31 23:30:00-03:30");
        Random random = new Random(3);
        List<Kind> columns = List.of(Kind.BIGINT, Kind.DECIMAL, Kind.DOUBLE, Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT);
        int rewritten = 0;
        for (int round = 0; round < 100_000; round++) {
            byte[] text = seeds.get(random.nextInt(seeds.size())).getBytes(UTF_8);
            text[random.nextInt(text.length)] = (byte) "0123456789-.,/:+ ".charAt(random.nextInt(17));
            int length = random.nextInt(3) == 0 ? 1 + random.nextInt(text.length) : text.length;
            Kind kind = columns.get(random.nextInt(columns.size()));
            Reading reading = random.nextBoolean() ? Reading.FIRST : Reading.SECOND;
            boolean settled = random.nextInt(4) > 0;
            Regional regional = new Regional(kind, spellings, reading);
            int size = regional.rewrite(text, 0, length, settled);
            if (size > 0 && (Plain.kinds(regional.plain, 0, size) & Kinds.of(kind)) != 0) {
                String given = new String(text, 0, length, UTF_8);
                Value value = spellings.read(given, Row.Form.TEXT, reading);
                Value plain = spellings.read(new String(regional.plain, 0, size, UTF_8), Row.Form.TEXT, Reading.FIRST);
                assertThat(plain).as(given).isEqualTo(value);
                assertThat(settled ? value : spellings.read(given, Row.Form.TEXT, reading.other()))
                        .as(given)
                        .isEqualTo(value);
                rewritten++;
            }
        }
        assertThat(rewritten).isGreaterThan(3000);
    }

    @Test
    void anyTextIsEncodedAsTheRowEncoderDoes() {
        Random random = new Random(2);
        int[] limits = {0x20, 0x80, 0x800, 0xd800, 0x110000};
        for (int round = 0; round < 2000; round++) {
            int[] letters = random.ints(8, 0, limits[round % limits.length])
                    .filter(letter -> letter < 0xd800 || letter > 0xdfff)
                    .toArray();
            String text = new String(letters, 0, letters.length);
            Batch expected = new Batch();
            new RowEncoder(expected).text(text);
            Batch batch = new Batch();

            Row row = new Row();
            row.add(Row.Form.TEXT, text.toCharArray(), 0, text.length());

            assertThat(Utf8.put(row, 0, batch)).isTrue();
            assertThat(row.text(0)).isEqualTo(text);

            assertThat(Arrays.copyOf(batch.bytes(), batch.length() - 1))
                    .isEqualTo(Arrays.copyOf(expected.bytes(), expected.length()));
        }
    }

    @Test
    void codesAreNoNumbers() {
        for (String code :
                List.of("007", "+4912", "555 123 456", "192.168.100.200", "12E3", "1.2.3", "10:30", "1/2/24", "-")) {
            for (Reading reading : Reading.values()) {
                assertThat(spellings.read(code, Row.Form.TEXT, reading))
                        .as(code)
                        .isEqualTo(Value.NONE);
            }
        }
    }
}
