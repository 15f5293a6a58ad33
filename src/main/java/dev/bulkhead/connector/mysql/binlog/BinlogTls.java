package dev.bulkhead.connector.mysql.binlog;

import com.github.shyiko.mysql.binlog.network.ClientCapabilities;
import com.github.shyiko.mysql.binlog.network.protocol.GreetingPacket;
import com.github.shyiko.mysql.binlog.network.protocol.PacketChannel;
import com.github.shyiko.mysql.binlog.network.protocol.command.SSLRequestCommand;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.io.IOException;
import java.net.SocketException;
import java.sql.SQLException;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.client.tls.MariaDbX509DeferredIdentityTrustManager;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.export.SslMode;
import org.mariadb.jdbc.plugin.TlsSocketPlugin;
import org.mariadb.jdbc.plugin.tls.TlsSocketPluginLoader;

/** Encrypts a {@link BinlogLink} by the URL's settings, with the driver's own keys, trust and check of the host's name. */
record BinlogTls(Configuration settings, HostAddress host) {

    void secure(PacketChannel channel, GreetingPacket greeting) throws IOException, SQLException {
        SslMode mode = host.sslMode == null ? settings.sslMode() : host.sslMode;
        boolean offered = (greeting.getServerCapabilities() & ClientCapabilities.SSL) != 0;
        if (mode == SslMode.DISABLE || (mode == SslMode.ALLOW && !offered)) {
            return;
        }
        if (!offered) {
            throw new IOException("the server does not offer TLS");
        }
        TlsSocketPlugin plugin = TlsSocketPluginLoader.get(settings.tlsSocketType());
        ExceptionFactory errors = new ExceptionFactory(settings, host);
        TrustManager[] trust = plugin.getTrustManager(settings, errors, host);
        SSLSocketFactory sockets =
                TlsSocketPlugin.newSslSocketFactory(plugin.getKeyManager(settings, errors), trust, errors);
        SSLRequestCommand request = new SSLRequestCommand();
        request.setCollation(greeting.getServerCollation());
        channel.write(request);
        channel.upgradeToSSL(
                plain -> {
                    try {
                        return restrict(plugin.createSocket(plain, sockets));
                    } catch (IOException failure) {
                        throw new SocketException(Errors.message(failure));
                    }
                },
                (resolved, session) -> {
                    requireKnown(trust);
                    boolean byName = (mode == SslMode.VERIFY_FULL || mode == SslMode.ALLOW) && host.host != null;
                    return !byName || isNamed(plugin, session, greeting.getThreadId());
                });
    }

    private boolean isNamed(TlsSocketPlugin plugin, SSLSession session, long thread) {
        try {
            plugin.verify(host.host.replaceFirst("\\.$", ""), session, thread);
            return true;
        } catch (SSLException anotherHost) {
            return false;
        }
    }

    private SSLSocket restrict(SSLSocket socket) {
        socket.setUseClientMode(true);
        if (settings.enabledSslProtocolSuites() != null) {
            socket.setEnabledProtocols(settings.enabledSslProtocolSuites().split("[,;\\s]+", -1));
        }
        if (settings.enabledSslCipherSuites() != null) {
            socket.setEnabledCipherSuites(settings.enabledSslCipherSuites().split("[,;\\s]+", -1));
        }
        return socket;
    }

    /** The driver lets an unknown certificate pass until the login vouches for it, which the library's login cannot. */
    private static void requireKnown(TrustManager[] trust) {
        if (trust.length > 0
                && trust[0] instanceof MariaDbX509DeferredIdentityTrustManager deferred
                && deferred.getFingerprint() != null) {
            throw new Refusal(
                    Scope.FATAL,
                    "the binlog is read only from a server whose certificate is known",
                    "Name the certificate or its authority in the URL's serverSslCert");
        }
    }
}
