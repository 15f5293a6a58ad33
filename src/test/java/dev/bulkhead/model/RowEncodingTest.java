package dev.bulkhead.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RowEncodingTest {
    private static final List<String> PIECES =
            List.of("\\", "N", "\\N", "\t", "\n", "\r", "\0", "\b", "x", "t", " ", "é", "😀", "\\.");

    private final Batch batch = new Batch();
    private final RowEncoder out = new RowEncoder(batch);

    @Test
    void anyRowsComeBackAsTheyWentIn() {
        Random random = new Random(2);
        for (int round = 0; round < 300; round++) {
            batch.clear();
            int columns = 1 + random.nextInt(5);
            List<Object> values = Stream.generate(() -> anyValue(random))
                    .limit((long) columns * random.nextInt(8))
                    .toList();
            for (int at = 0; at < values.size(); at++) {
                encode(values.get(at));
                if ((at + 1) % columns == 0) {
                    out.endRow();
                }
            }

            RowCursor row = new RowCursor(batch, columns);
            for (int at = 0; at < values.size(); at++) {
                if (at % columns == 0) {
                    assertThat(row.next()).isTrue();
                }
                assertHolds(row, at % columns, values.get(at));
            }
            assertThat(row.next()).isFalse();
        }
    }

    @Test
    void spellsRowsAsCopyDoes() {
        out.text("a\tb\\");
        out.nullValue();
        out.text("");
        out.binary(new byte[] {0, -1}, 0, 2);
        out.endRow();
        assertThat(new String(batch.bytes(), 0, batch.length(), UTF_8)).isEqualTo("a\\tb\\\\\t\\N\t\t\\\\x00ff\n");
    }

    @Test
    void readsTheEscapesThatOnlyPostgresWrites() {
        batch.offer("\\b\\f\\v\n".getBytes(UTF_8));
        RowCursor row = new RowCursor(batch, 1);
        row.next();
        assertThat(row.text(0)).isEqualTo("\b\f\u000b");
    }

    @Test
    void skipsOnlyAsManyRowsAsThereAre() {
        for (String value : List.of("a", "b", "c")) {
            out.text(value);
            out.endRow();
        }
        RowCursor row = new RowCursor(batch, 1);
        assertThat(row.skip(2)).isTrue();
        assertThat(row.text(0)).isEqualTo("b");
        assertThat(row.skip(2)).isFalse();
    }

    private static Object anyValue(Random random) {
        byte[] bytes = new byte[random.nextInt(6)];
        random.nextBytes(bytes);
        return switch (random.nextInt(5)) {
            case 0 -> Optional.empty();
            case 1 -> bytes;
            default ->
                random.ints(bytes.length, 0, PIECES.size())
                        .mapToObj(PIECES::get)
                        .collect(joining());
        };
    }

    private void encode(Object value) {
        if (value instanceof String text) {
            out.text(text);
        } else if (value instanceof byte[] bytes) {
            out.binary(bytes, 0, bytes.length);
        } else {
            out.nullValue();
        }
    }

    private static void assertHolds(RowCursor row, int column, Object value) {
        assertThat(row.isNull(column)).isEqualTo(value instanceof Optional<?>);
        if (value instanceof String text) {
            assertThat(row.text(column)).isEqualTo(text);
        } else if (value instanceof byte[] bytes) {
            assertThat(row.binary(column)).isEqualTo(bytes);
        }
    }
}
