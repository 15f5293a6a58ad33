package dev.bulkhead.connector.mysql.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.RowCursor;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Spells a row's values as SQL. Those of a wide row are first sent in pieces into variables of the session. */
final class RowLiterals {
    static final int PIECE_BYTES = 256 << 10;
    private static final int LONGEST_SCALAR = 70;

    private final Connection connection;
    private final RowForm form;

    RowLiterals(Connection connection, RowForm form) {
        this.connection = connection;
        this.form = form;
    }

    /** The literals of a wide row hold only until the next one's are asked for. */
    List<String> of(RowCursor row) throws SQLException {
        return of(row, 0);
    }

    /** Those from this column on. */
    List<String> of(RowCursor row, int first) throws SQLException {
        List<String> literals = new ArrayList<>(form.size());
        boolean wide = isWide(row);
        for (int column = first; column < form.size(); column++) {
            boolean large = wide && row.end(column) - row.start(column) > PIECE_BYTES / form.size() + LONGEST_SCALAR;
            literals.add(large && !form.value(column).respells() ? upload(row, column) : form.literal(row, column));
        }
        return literals;
    }

    boolean isWide(RowCursor row) {
        return row.end(form.size() - 1) - row.start(0) > PIECE_BYTES;
    }

    private String upload(RowCursor row, int column) throws SQLException {
        String variable = "@bulkhead" + column;
        boolean bytes = form.value(column).isBytes();
        byte[] source = row.bytes();
        byte[] piece = new byte[PIECE_BYTES];
        int at = row.start(column) + (bytes ? ValueForm.HEX_PREFIX : 0);
        String before = "_binary''";
        while (at < row.end(column)) {
            int length = 0;
            while (at < row.end(column) && length < piece.length) {
                byte value = source[at++];
                piece[length++] = value == '\\' ? RowCursor.unescape(source[at++]) : value;
            }
            String hex =
                    bytes ? new String(piece, 0, length, UTF_8) : HexFormat.of().formatHex(piece, 0, length);
            execute("SET " + variable + " = CONCAT(" + before + ", x'" + hex + "')", 0);
            before = variable;
        }
        return bytes ? variable : "CONVERT(" + variable + " USING utf8mb4)";
    }

    /** Runs a statement with such literals, and returns how many rows it found or stored. */
    long execute(String sql, long expectedWarnings) throws SQLException {
        long rows;
        try (Statement statement = statement(connection)) {
            rows = statement.executeLargeUpdate(sql);
        }
        RowForm.requireClean(connection, expectedWarnings);
        return rows;
    }

    /** For such literals. Without a stream, the driver would open any file that a server asks for and the text names. */
    static Statement statement(Connection connection) throws SQLException {
        Statement statement = Sql.plain(connection);
        statement.unwrap(org.mariadb.jdbc.Statement.class).setLocalInfileInputStream(InputStream.nullInputStream());
        return statement;
    }
}
