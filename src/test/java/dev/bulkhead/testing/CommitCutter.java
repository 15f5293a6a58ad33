package dev.bulkhead.testing;

import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** A loopback proxy to a test server, which breaks the connection at every other commit of a table's progress. */
public final class CommitCutter implements AutoCloseable {
    public enum Loss {
        /** The server commits, and the client never hears. */
        ANSWER,
        /** The server never hears, and keeps the transaction open. */
        REQUEST
    }

    private static final Pattern PROGRESS = Pattern.compile(
            "(EXECUTE bulkhead_note|INSERT INTO \\S*_bulkhead_journal).*'(done|chunk|division)'|EXECUTE bulkhead_next_note.*'bookmark'",
            Pattern.DOTALL);

    private final AtomicInteger commits = new AtomicInteger();
    private final TcpProxy proxy;

    public CommitCutter(TestServer server, Loss loss) {
        TcpProxy.Fate cut = loss == Loss.ANSWER ? TcpProxy.Fate.PASS_AND_CUT : TcpProxy.Fate.CUT;
        proxy = new TcpProxy(server, () -> new TcpProxy.Tap() {
            private boolean progress;

            @Override
            public TcpProxy.Fate judge(byte[] bytes, int count) {
                String text = new String(bytes, 0, count, StandardCharsets.ISO_8859_1);
                progress = PROGRESS.matcher(text).find() || (progress && !text.contains("ROLLBACK"));
                boolean due = progress && text.contains("COMMIT") && commits.getAndIncrement() % 2 == 0;
                progress &= !text.contains("COMMIT");
                return due ? cut : TcpProxy.Fate.PASS;
            }
        });
    }

    public String urlOf(TestDatabase database) {
        return proxy.urlOf(database);
    }

    public int cuts() {
        return (commits.get() + 1) / 2;
    }

    @Override
    public void close() {
        proxy.close();
    }
}
