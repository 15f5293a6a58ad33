package dev.bulkhead.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TableSchemaTest {
    private static final TablePath PATH = new TablePath("shop", "lines");
    private static final Column ID = integer("id");
    private static final Column PRICE = integer("price");
    private static final Column TOTAL = integer("total").generatedBy(new Generator.Computed("price * 2", true));
    private static final TableSchema TABLE = new TableSchema(
            PATH,
            "any",
            List.of(ID, PRICE, TOTAL),
            Optional.of(Index.plain("pk", List.of("id"), true)),
            List.of(
                    Index.plain("by_price", List.of("id", "price"), false),
                    Index.plain("by_total", List.of("total"), false)),
            List.of(new ForeignKey("priced", List.of("price"), PATH, List.of("id"), false, "CASCADE", "CASCADE", "")),
            List.of(new Check("positive", List.of("price"), "CHECK (price > 0)")),
            List.of(),
            List.of("its partitioning"),
            Optional.empty());

    @Test
    void keepingAllColumnsChangesNothing() {
        assertThat(TABLE.keeping(TABLE.columns())).isEqualTo(TABLE);
    }

    @Test
    void whatRestsOnAMissingColumnIsDroppedAndNoted() {
        TableSchema narrow = TABLE.keeping(List.of(TOTAL, ID));

        assertThat(narrow.columns()).containsExactly(integer("total"), ID);
        assertThat(narrow.key()).containsExactly("id");
        assertThat(narrow.indexes()).extracting(Index::name).containsExactly("by_total");
        assertThat(narrow.foreignKeys()).isEmpty();
        assertThat(narrow.checks()).isEmpty();
        assertThat(String.join("\n", narrow.omissions()))
                .contains("its partitioning", "formula of column total", "by_price", "priced", "positive");
    }

    @Test
    void withoutItsKeyColumnATableHasNoKey() {
        TableSchema narrow = TABLE.keeping(List.of(PRICE));
        assertThat(narrow.key()).isEmpty();
        assertThat(narrow.omissions()).anyMatch(omission -> omission.startsWith("the primary key"));
    }

    private static Column integer(String name) {
        return Column.plain(name, DataType.of(Kind.INTEGER), "integer");
    }
}
