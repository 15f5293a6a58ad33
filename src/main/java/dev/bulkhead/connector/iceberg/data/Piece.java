package dev.bulkhead.connector.iceberg.data;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.model.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/** One data file of a table, and which of its rows are deleted. */
public final class Piece {
    private final Table table;
    private final DataFile file;
    private final List<DeleteFile> deletes;
    private final Map<Integer, ?> constants;
    private @Nullable BitSet deleted;
    private int newlyDeleted;

    private Piece(Table table, DataFile file, List<DeleteFile> deletes, Map<Integer, ?> constants) {
        this.table = table;
        this.file = file;
        this.deletes = deletes;
        this.constants = constants;
    }

    /** A file that has just been written. */
    public Piece(Table table, DataFile file) {
        this(table, file, List.of(), Map.of());
    }

    /** The table's files, with the bounds of these columns. */
    public static List<Piece> of(Table table, List<String> bounded) throws IOException {
        TableScan scan = bounded.isEmpty() ? table.newScan() : table.newScan().includeColumnStats(bounded);
        List<Piece> pieces = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks = scan.planWith(Helpers.POOL).planFiles()) {
            tasks.forEach(task ->
                    pieces.add(new Piece(table, task.file(), task.deletes(), PartitionUtil.constantsMap(task))));
        }
        return pieces;
    }

    public DataFile file() {
        return file;
    }

    public PartitionSpec spec() {
        return requireNonNull(table.specs().get(file.specId()));
    }

    public List<DeleteFile> deletes() {
        return deletes;
    }

    /** The delete files that concern no other data file, and so go when this one does or gets a new one. */
    public List<DeleteFile> ownDeletes() {
        return deletes.stream().filter(ContentFileUtil::isFileScoped).toList();
    }

    /** Whether the column's value is its partition's, and perhaps not in the file. */
    public boolean isConstant(int field) {
        return constants.containsKey(field);
    }

    /** Whether {@link #deleted} tells all. Another engine may have deleted rows by their values, or written another format. */
    public boolean isPlain() {
        return file.format() == FileFormat.PARQUET
                && deletes.stream()
                        .allMatch(other -> other.content() == FileContent.POSITION_DELETES
                                && other.format() == FileFormat.PARQUET);
    }

    private void requirePlain() {
        if (!isPlain()) {
            throw Refusal.ofTable(
                    "another engine has left equality deletes or files that are not Parquet in the table, such as "
                            + file.location(),
                    "Have that engine rewrite the table's data files as Parquet, or replace them with bulkhead resync under sink.data_save_mode DROP_DATA");
        }
    }

    /** The positions of the deleted rows. The caller does not change them. */
    public BitSet deleted() throws IOException {
        if (deleted == null) {
            requirePlain();
            BitSet positions = new BitSet();
            for (DeleteFile some : deletes) {
                ParquetFiles.read(table.io().newInputFile(some.location()), DeleteSchemaUtil.pathPosSchema(), row -> {
                    if (file.location().equals(row.get(0))) {
                        positions.set(Math.toIntExact((Long) requireNonNull(row.get(1))));
                    }
                });
            }
            deleted = positions;
        }
        return deleted;
    }

    /** False if the row was deleted already. */
    public boolean delete(int position) throws IOException {
        boolean live = !deleted().get(position);
        deleted().set(position);
        newlyDeleted += live ? 1 : 0;
        return live;
    }

    public void deleteAll() throws IOException {
        int rows = Math.toIntExact(file.recordCount());
        newlyDeleted += rows - deleted().cardinality();
        deleted().set(0, rows);
    }

    public boolean hasChanged() {
        return newlyDeleted > 0;
    }

    public int newlyDeleted() {
        return newlyDeleted;
    }

    /** The rows that are not deleted. Too many, if a file is not {@link #isPlain plain}. */
    public static long rows(List<Piece> pieces) throws IOException {
        long rows = 0;
        for (Piece piece : pieces) {
            rows += piece.file.recordCount()
                    - (piece.isPlain() ? piece.deleted().cardinality() : 0);
        }
        return rows;
    }

    public static boolean hasRows(List<Piece> pieces) throws IOException {
        for (Piece piece : pieces) {
            if (rows(List.of(piece)) > 0) {
                return true;
            }
        }
        return false;
    }

    /** The rows that are not deleted, to be gone through once. */
    public CloseableIterable<StructLike> open(Schema columns) throws IOException {
        BitSet gone = deleted();
        AtomicInteger position = new AtomicInteger();
        return CloseableIterable.filter(
                open(columns, Expressions.alwaysTrue()), row -> !gone.get(position.getAndIncrement()));
    }

    public void read(Schema columns, Rows rows) throws IOException {
        ParquetFiles.read(open(columns), rows);
    }

    /** All rows, deleted or not, of the row groups in which some may meet the filter. */
    public void scan(Schema columns, Expression filter, Rows rows) throws IOException {
        ParquetFiles.read(open(columns, filter), rows);
    }

    private CloseableIterable<StructLike> open(Schema columns, Expression filter) {
        requirePlain();
        Parquet.ReadBuilder reader =
                Parquet.read(table.io().newInputFile(file.location())).filter(filter);
        String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        if (mapping != null) {
            reader.withNameMapping(NameMappingParser.fromJson(mapping));
        }
        return ParquetFiles.open(reader, columns, constants);
    }

    /** Writes all of its deletions, old and new, into one file that names this data file alone. */
    public DeleteFile writeDeletes(OutputFile target) throws IOException {
        PositionDeleteWriter<Row> writer = BareHadoop.build(Parquet.writeDeletes(target)
                .setAll(table.properties())
                .metricsConfig(MetricsConfig.forPositionDelete())
                .withSpec(spec())
                .withPartition(file.partition())::buildPositionWriter);
        try (writer) {
            PositionDelete<Row> one = PositionDelete.create();
            deleted().stream().forEach(position -> writer.write(one.set(file.location(), position)));
        }
        return FileMetadata.deleteFileBuilder(spec())
                .copy(writer.toDeleteFile())
                .withReferencedDataFile(file.location())
                .build();
    }
}
