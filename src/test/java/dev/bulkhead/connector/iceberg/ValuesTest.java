package dev.bulkhead.connector.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.connector.iceberg.data.ColumnTypes;
import dev.bulkhead.connector.iceberg.data.Values;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.TypeOverrides;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Random;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
    @Test
    void everyDateAndTimeIsReadBackFromItsSpelling() {
        Random random = new Random(9);
        for (int round = 0; round < 5000; round++) {
            long micros = random.nextLong() >> random.nextInt(1, 40);
            assertComesBack(Types.TimestampType.withZone(), micros);
            assertComesBack(Types.TimestampType.withoutZone(), micros);
            assertComesBack(Types.TimeType.get(), Math.floorMod(micros, 86_400_000_000L));
            assertComesBack(Types.DateType.get(), (int) (micros >> 33));
            assertComesBack(Types.DoubleType.get(), Double.longBitsToDouble(random.nextLong()));
            assertComesBack(Types.DecimalType.of(20, 7), BigDecimal.valueOf(micros, 7));
        }
    }

    private static void assertComesBack(Type type, Object value) {
        assertThat(Values.parser(ColumnTypes.kind(type), type).orElseThrow().parse(Values.spell(type, value)))
                .isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DATE      | date         | infinity                      | infinite
            DATE      | date         | 2023-02-30                    | no date
            TIMESTAMP | timestamp    | -infinity                     | infinite
            TIMESTAMP | timestamp    | 294276-12-31 23:59:59         | last year
            TIMESTAMP | timestamp    | 2024-03-01 13:45:00.123456789 | microsecond
            TIME      | time         | 24:00:00                      | day ends
            DECIMAL   | decimal(5,2) | NaN                           | not a finite
            DECIMAL   | decimal(5,2) | 1.005                         | digits
            DECIMAL   | decimal(5,2) | 1000                          | digits
            DECIMAL   | long         | 1.5                           | digits
            BIGINT    | int          | 2147483648                    | digits
            """)
    void aValueIsRefusedRatherThanChanged(Kind kind, String type, String text, String reason) {
        Values.Parser parser =
                Values.parser(kind, Types.fromPrimitiveString(type)).orElseThrow();

        assertThatThrownBy(() -> parser.parse(text)).hasMessageContaining(reason);
    }

    @ParameterizedTest
    @EnumSource(value = Kind.class, mode = EnumSource.Mode.EXCLUDE, names = "UNSUPPORTED")
    void everyKindHasATypeThatTakesIt(Kind kind) {
        Type type = ColumnTypes.of(Column.plain("c", DataType.of(kind), "any"), TypeOverrides.NONE);

        assertThat(Values.parser(kind, type)).isPresent();
    }

    @Test
    void partitionsAreReadAsIcebergsEnginesSpellThem() {
        Partitioning partitioning = new Partitioning(Map.of("ord*", " Days( at ),BUCKET(16, \"a,\"\"b\") , region"));

        assertThat(partitioning.of(new TablePath("public", "orders")))
                .containsExactly(
                        new Partitioning.Term(Partitioning.Method.DAY, 0, "at"),
                        new Partitioning.Term(Partitioning.Method.BUCKET, 16, "a,\"b"),
                        new Partitioning.Term(Partitioning.Method.IDENTITY, 0, "region"));
        assertThat(partitioning.of(new TablePath("public", "items"))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"bucket(id)", "bucket(0, id)", "day(2, at)", "week(at)", "a b", "a,", "day(at", "\"a"})
    void aMistakeInPartitionsNamesWhatIsAllowed(String text) {
        assertThatThrownBy(() -> new Partitioning(Map.of("t", text))).hasMessageContaining("bucket(N, column)");
    }
}
