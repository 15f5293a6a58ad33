package dev.bulkhead.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a small text file as editors save it: UTF-8 or UTF-16, with or without a byte order mark. */
public final class TextFile {

    private TextFile() {}

    /** The text, or an exception whose message can follow the file's name. */
    public static String read(Path file, int maxMegabytes) throws IOException {
        int limit = maxMegabytes << 20;
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(limit + 1);
        } catch (NoSuchFileException e) {
            throw new IOException("does not exist; check its path", e);
        } catch (AccessDeniedException e) {
            throw new IOException("may not be read; check its permissions", e);
        } catch (IOException e) {
            throw new IOException(Files.isDirectory(file) ? "is a folder" : "cannot be read: " + e.getMessage(), e);
        }
        if (bytes.length > limit) {
            throw new IOException("is larger than the limit of " + maxMegabytes + " MB");
        }
        CharsetDecoder decoder = charsetOf(bytes).newDecoder();
        CharBuffer text = CharBuffer.allocate(bytes.length);
        boolean failed = decoder.decode(ByteBuffer.wrap(bytes), text, true).isError();
        String decoded = text.flip().toString();
        if (failed) {
            long line = 1 + decoded.chars().filter(letter -> letter == '\n').count();
            throw new IOException("is not valid " + decoder.charset() + " in line " + line + "; save it as UTF-8");
        }
        return decoded.startsWith("\uFEFF") ? decoded.substring(1) : decoded;
    }

    /** Without a mark, UTF-16 shows by the zero byte of its first ASCII letter. */
    private static Charset charsetOf(byte[] bytes) {
        int start = bytes.length < 2
                ? -1
                : Short.toUnsignedInt(ByteBuffer.wrap(bytes).getShort());
        if (start == 0xFEFF || start >> 8 == 0) {
            return StandardCharsets.UTF_16BE;
        }
        return start == 0xFFFE || (start & 0xFF) == 0 ? StandardCharsets.UTF_16LE : UTF_8;
    }
}
