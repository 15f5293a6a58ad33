package dev.bulkhead.connector.postgres.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.sql.Sql;
import java.io.ByteArrayOutputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * Turns rows in the server's own encoding into UTF-8. The server does that faster, but ends the whole {@code COPY} at the
 * first byte that stands for no character.
 */
public final class ServerText {

    /** Makes a {@code COPY} send the bytes as they are stored. */
    public static final String UNCONVERTED = " (ENCODING 'SQL_ASCII')";

    private static final int UPPER_HALF = 128;

    /** What each byte above 127 stands for, or null for nothing. Empty if the bytes are meant to be UTF-8 already. */
    private final List<byte @Nullable []> letters;

    private ServerText(List<byte @Nullable []> letters) {
        this.letters = letters;
    }

    /** Empty if the server converts nothing, or has characters of several bytes, which only it can tell apart. */
    public static Optional<ServerText> of(Connection connection) throws SQLException {
        String encoding = connection.unwrap(PGConnection.class).getParameterStatus("server_encoding");
        if ("SQL_ASCII".equals(encoding)) {
            return Optional.of(new ServerText(List.of()));
        }
        if ("UTF8".equals(encoding)
                || Sql.strings(
                                connection,
                                "SELECT 1 WHERE pg_encoding_max_length(pg_char_to_encoding(getdatabaseencoding())) = 1")
                        .isEmpty()) {
            return Optional.empty();
        }
        List<byte @Nullable []> letters = new ArrayList<>();
        Sql.execute(connection, "SAVEPOINT letter");
        for (int code = UPPER_HALF; code < 2 * UPPER_HALF; code++) {
            letters.add(letter(connection, code));
        }
        Sql.execute(connection, "RELEASE letter");
        return Optional.of(new ServerText(letters));
    }

    private static byte @Nullable [] letter(Connection connection, int code) throws SQLException {
        try {
            return Sql.strings(connection, "SELECT chr(" + code + ")").get(0).getBytes(UTF_8);
        } catch (SQLException failure) {
            if (!PgErrors.family(failure).equals("22")) {
                throw failure;
            }
            Sql.execute(connection, "ROLLBACK TO letter");
            return null;
        }
    }

    /** A byte that stands for nothing is left as one that UTF-8 never has. */
    public byte[] toUtf8(byte[] row) {
        if (letters.isEmpty()) {
            return row;
        }
        ByteArrayOutputStream converted = new ByteArrayOutputStream(row.length + 16);
        int plain = 0;
        for (int at = 0; at < row.length; at++) {
            if (row[at] < 0) {
                converted.write(row, plain, at - plain);
                converted.writeBytes(Objects.requireNonNullElse(letters.get(row[at] + UPPER_HALF), new byte[] {-1}));
                plain = at + 1;
            }
        }
        converted.write(row, plain, row.length - plain);
        return converted.toByteArray();
    }
}
