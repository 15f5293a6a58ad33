package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.TablePath;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a table's changes meet its target.
 *
 * @param columns in the order of the changes' values. One that the target computes is there only to find rows by
 * @param identity the positions of the columns by which a change finds its row
 * @param unique whether those tell all rows apart. If not, a change concerns one of the rows that have its values
 */
public record ChangePlan(
        TablePath table, List<TargetColumn> columns, List<Integer> identity, boolean unique, RowFormat format) {

    public List<TargetColumn> identityColumns() {
        return at(identity);
    }

    public List<String> identityNames() {
        return identityColumns().stream().map(TargetColumn::name).toList();
    }

    /** The positions of the columns that take values. */
    public List<Integer> written() {
        return IntStream.range(0, columns.size())
                .filter(at -> !columns.get(at).computed())
                .boxed()
                .toList();
    }

    /** For rows that hold an identity, and then new values for these columns. */
    public WritePlan finding(List<TargetColumn> assigned) {
        return of(Stream.concat(identityColumns().stream(), assigned.stream()).toList());
    }

    /** For rows that hold these columns. */
    public WritePlan of(List<TargetColumn> held) {
        return new WritePlan(table, held, unique ? identityNames() : List.of(), format, WritePlan.Mode.INSERT);
    }

    public List<TargetColumn> at(List<Integer> positions) {
        return positions.stream().map(columns::get).toList();
    }
}
