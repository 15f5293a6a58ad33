package dev.bulkhead.connector.edge;

import dev.bulkhead.edge.InputKind;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Structure;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The columns of an input's table. */
final class Fields {

    enum Field {
        AGENT,
        TIME,
        ORIGIN,
        OFFSET,
        MESSAGE,
        EVENT;

        static Field named(String column) {
            return valueOf(column.toUpperCase(Locale.ROOT));
        }

        private Column column() {
            DataType type =
                    switch (this) {
                        case AGENT -> DataType.sized(Kind.VARCHAR, 128);
                        case TIME -> DataType.temporal(Kind.INSTANT, 3);
                        case ORIGIN, MESSAGE -> DataType.of(Kind.VARCHAR);
                        case OFFSET -> DataType.of(Kind.BIGINT);
                        case EVENT -> DataType.of(Kind.JSON);
                    };
            return Column.plain(name().toLowerCase(Locale.ROOT), type, type.label())
                    .required();
        }
    }

    private Fields() {}

    static Structure structure(InputKind kind, Selection selection) {
        List<Column> columns = Stream.of(
                        Field.AGENT,
                        Field.TIME,
                        Field.ORIGIN,
                        Field.OFFSET,
                        kind == InputKind.TEXT ? Field.MESSAGE : Field.EVENT)
                .map(Field::column)
                .toList();
        return new Structure(
                selection.narrow(TableSchema.of(selection.path(), EdgeOptions.TYPE, columns)),
                Receipt.FORMAT.write(json -> {}));
    }

    /** Fails for a structure that a later version has recorded. */
    static void checkFormat(Structure structure) {
        Json.Tree unused = Receipt.FORMAT.read(structure.lineage(), json -> json);
    }
}
