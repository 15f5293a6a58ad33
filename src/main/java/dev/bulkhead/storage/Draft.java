package dev.bulkhead.storage;

import java.io.IOException;
import java.io.OutputStream;

/**
 * A file that is being written. It buffers up to 64 kB in memory, and holds one file descriptor. One thread uses it at a time.
 * After a failed write it cannot be published. If publishing throws, the file may have appeared all the same, but only whole.
 */
public abstract class Draft extends OutputStream {

    protected Draft() {}

    /** The bytes written so far. */
    public abstract long size();

    /** Makes the file appear whole and durably, in place of any that has its name. */
    public abstract void publish() throws IOException;

    /** The same, and tells its version, which may take one more request. */
    public abstract StoredFile publishVersion() throws IOException;

    /** Publishes it, unless a file has its name. Of several that race for a name, in any processes, one wins. */
    public abstract boolean publishIfAbsent() throws IOException;

    /** Discards it, unless it was published. So do not close a stream that wraps it before publishing. */
    @Override
    public abstract void close();
}
