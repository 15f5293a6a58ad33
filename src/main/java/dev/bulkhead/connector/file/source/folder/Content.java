package dev.bulkhead.connector.file.source.folder;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.zip.GZIPInputStream;

/** The bytes of a part of a file. */
public final class Content extends InputStream {

    /** Stands for bytes that are no character. No decoder gives half a surrogate pair otherwise. */
    static final char UNREADABLE = '\uDFFF';

    private static final int BUFFER_BYTES = 128 << 10;

    private final SeekableByteChannel channel;
    private long left;

    private Content(SeekableByteChannel channel, long left) {
        this.channel = channel;
        this.left = left;
    }

    /** As they are stored, without a buffer. */
    public static InputStream raw(Part part) throws IOException {
        SeekableByteChannel channel = part.file().store().open(part.file().stored());
        try {
            return new Content(channel.position(part.from()), part.size());
        } catch (IOException | RuntimeException failure) {
            channel.close();
            throw failure;
        }
    }

    /** Unpacked if they are gzip, whatever the file's name says. */
    public static InputStream unpacked(Part part) throws IOException {
        InputStream in = new BufferedInputStream(raw(part), (int) Math.max(2, Math.min(BUFFER_BYTES, part.size())));
        try {
            in.mark(2);
            boolean packed = in.read() == 0x1f && in.read() == 0x8b;
            in.reset();
            return packed ? new GZIPInputStream(in, 16 << 10) : in;
        } catch (IOException | RuntimeException failure) {
            in.close();
            throw failure;
        }
    }

    public static Reader text(Part part, Charset charset) throws IOException {
        return new InputStreamReader(unpacked(part), decoder(charset));
    }

    public static CharsetDecoder decoder(Charset charset) {
        return charset.newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(String.valueOf(UNREADABLE));
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 1 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int at, int count) throws IOException {
        int read = left <= 0 ? -1 : channel.read(ByteBuffer.wrap(into, at, (int) Math.min(count, left)));
        left -= Math.max(0, read);
        return read;
    }

    /** Gzip asks this to learn whether another member follows. */
    @Override
    public int available() {
        return (int) Math.min(left, Integer.MAX_VALUE);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
