package dev.bulkhead.connector.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.GtidSet;
import com.github.shyiko.mysql.binlog.network.Authenticator;
import com.github.shyiko.mysql.binlog.network.ServerException;
import com.github.shyiko.mysql.binlog.network.protocol.ErrorPacket;
import com.github.shyiko.mysql.binlog.network.protocol.GreetingPacket;
import com.github.shyiko.mysql.binlog.network.protocol.PacketChannel;
import com.github.shyiko.mysql.binlog.network.protocol.command.AuthenticateClearPasswordCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.ByteArrayCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.Command;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogGtidCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.QueryCommand;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.Sessions;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.charset.Charset;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Objects;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.client.impl.ConnectionHelper;
import org.mariadb.jdbc.plugin.Credential;

/**
 * A replica's connection. It is built from the binlog library's parts, because the library's client holds each event in
 * memory whole, reads on after one that it cannot parse, and only logs what its listeners throw.
 */
public final class BinlogLink implements AutoCloseable {

    static final int ERROR = 0xff;

    /** The server sends a heartbeat each second. */
    private static final int SILENCE_MILLIS = 20_000;

    private static final String SETUP = "SET @master_binlog_checksum = 'NONE', @source_binlog_checksum = 'NONE',"
            + " @master_heartbeat_period = 1000000000, @source_heartbeat_period = 1000000000,"
            + " @mariadb_slave_capability = 4, net_write_timeout = " + Sessions.LONGEST_WAIT;

    private final Socket socket;
    private final PacketChannel channel;

    private BinlogLink(Socket socket, Configuration settings) throws IOException {
        this.socket = socket;
        this.channel = new DiscreetChannel(socket, settings.allowPublicKeyRetrieval());
        socket.setSoTimeout(SILENCE_MILLIS);
    }

    /** Logs in where the driver's connection has. */
    public static BinlogLink beside(Sessions sessions, Connection connection) throws SQLException {
        return sessions.logIn(settings -> open(connection, settings));
    }

    private static BinlogLink open(Connection connection, Configuration settings) throws SQLException {
        org.mariadb.jdbc.Connection driver = connection.unwrap(org.mariadb.jdbc.Connection.class);
        HostAddress host = driver.getClient().getHostAddress();
        Socket socket;
        try {
            socket = ConnectionHelper.connectSocket(settings, host);
        } catch (SQLException unreachable) {
            throw new Errors.ConnectFailure(unreachable);
        }
        try {
            BinlogLink link = new BinlogLink(socket, settings);
            link.logIn(settings, host);
            return link;
        } catch (IOException failure) {
            hangUp(socket);
            throw new Errors.ConnectFailure(translate(failure));
        } catch (SQLException | RuntimeException failure) {
            hangUp(socket);
            throw failure;
        }
    }

    private void logIn(Configuration settings, HostAddress host) throws IOException, SQLException {
        GreetingPacket greeting = new GreetingPacket(answer());
        new BinlogTls(settings, host).secure(channel, greeting);
        Credential login = ConnectionHelper.loadCredential(settings.credentialPlugin(), settings, host);
        String password = Objects.requireNonNullElse(login.getPassword(), "");
        if (!Arrays.equals(password.getBytes(Charset.defaultCharset()), password.getBytes(UTF_8))) {
            throw new Refusal(
                    Scope.FATAL,
                    "the password cannot be sent to the binlog in this locale's encoding",
                    "Set JAVA_OPTS=-Dfile.encoding=UTF-8");
        }
        try {
            new Authenticator(greeting, channel, null, login.getUser(), password).authenticate();
        } catch (ServerException refused) {
            if (refused.getErrorCode() > 0) {
                throw refused;
            }
            throw new Refusal(
                    Scope.FATAL,
                    "the binlog cannot be read with this login: " + refused.getMessage(),
                    "Use a user that is identified by caching_sha2_password or mysql_native_password",
                    refused);
        }
        channel.authenticationComplete();
    }

    /**
     * Asks for all that follows the reach.
     *
     * @param replicaId the server ends an earlier connection that has the same, unless it is 0
     */
    public BinlogEvents dump(Reach from, long replicaId) throws SQLException {
        try {
            execute(SETUP);
            if (from instanceof FileOffset place) {
                channel.write(new DumpBinaryLogCommand(replicaId, place.file(), place.offset()));
            } else if (from instanceof GtidRanges) {
                channel.write(
                        new DumpBinaryLogGtidCommand(replicaId, "", FileOffset.FIRST, new GtidSet(from.toString())));
            } else {
                execute("SET @slave_connect_state = '" + from + "'");
                channel.write(new DumpBinaryLogCommand(replicaId, "", FileOffset.FIRST));
            }
            return new BinlogEvents(new BufferedInputStream(channel.getInputStream(), 1 << 16));
        } catch (IOException failure) {
            throw translate(failure);
        }
    }

    private void execute(String sql) throws IOException {
        channel.write(new QueryCommand(sql));
        answer();
    }

    private byte[] answer() throws IOException {
        byte[] packet = channel.read();
        if ((packet[0] & 0xff) == ERROR) {
            throw error(Arrays.copyOfRange(packet, 1, packet.length));
        }
        return packet;
    }

    static ServerException error(byte[] packet) throws IOException {
        ErrorPacket error = new ErrorPacket(packet);
        return new ServerException(error.getErrorMessage(), error.getErrorCode(), error.getSqlState());
    }

    /** The same failure as the driver would report it. */
    static SQLException translate(IOException failure) {
        if (failure instanceof ServerException refused) {
            return new SQLException(refused.getMessage(), refused.getSqlState(), refused.getErrorCode(), refused);
        }
        String what = failure instanceof SocketTimeoutException
                ? "has been silent for " + SILENCE_MILLIS / 1000 + " s"
                : "broke: " + Errors.message(failure);
        return new SQLException("the connection to the binlog " + what, "08000", failure);
    }

    @Override
    public void close() {
        hangUp(socket);
    }

    private static void hangUp(Socket socket) {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // Which is all that was wanted.
        }
    }

    /** Without TLS, the library would hand the password to whoever asks for it in the right way. */
    private static final class DiscreetChannel extends PacketChannel {

        private final boolean trustsServersKey;

        DiscreetChannel(Socket socket, boolean trustsServersKey) throws IOException {
            super(socket);
            this.trustsServersKey = trustsServersKey;
        }

        @Override
        public void write(Command command) throws IOException {
            boolean asksForKey = command instanceof ByteArrayCommand;
            if (!isSSL()
                    && (command instanceof AuthenticateClearPasswordCommand || (asksForKey && !trustsServersKey))) {
                throw new IOException("the server asks for the password over a connection without TLS");
            }
            super.write(command);
        }
    }
}
