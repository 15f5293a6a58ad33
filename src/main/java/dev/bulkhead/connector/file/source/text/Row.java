package dev.bulkhead.connector.file.source.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.file.source.folder.Content;
import dev.bulkhead.model.RowValues;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The values of one line in UTF-8, in the order of their file's columns. It is reused for the next line. */
public final class Row {

    /** How a value is written. */
    public enum Form {
        NULL,
        /** Text that may stand for anything. */
        TEXT,
        /** A JSON string, which is no number. */
        STRING,
        /** A JSON number or boolean. */
        LITERAL,
        /** A JSON object or array. */
        NESTED
    }

    /** Stands for half a surrogate pair. It is in no UTF-8. */
    private static final byte UNREADABLE = (byte) 0xff;

    private byte[] own = new byte[64];

    /** They may be malformed. */
    public byte[] bytes = own;

    public int[] starts = new int[16];
    public int[] ends = new int[16];
    public Form[] forms = new Form[16];

    /** True only for values that are ASCII and need no escapes. */
    public boolean[] bare = new boolean[16];

    public int count;
    public long line;

    /** What is wrong with the line as a whole, as words that follow it. */
    public @Nullable String fault;

    private int length;

    public void begin(long itsLine) {
        begin(itsLine, own);
    }

    /** For values that stay in these bytes, where they are only marked. */
    void begin(long itsLine, byte[] lent) {
        bytes = lent;
        line = itsLine;
        count = 0;
        length = 0;
        fault = null;
    }

    void mark(Form form, int from, int to, boolean isBare) {
        int place = count++;
        if (place == forms.length) {
            widen(place);
        }
        forms[place] = form;
        starts[place] = from;
        ends[place] = to;
        bare[place] = isBare;
    }

    public void add(Form form, char[] source, int from, int size) {
        set(count, form, source, from, size);
    }

    /** The values that it passes over are NULL. */
    void set(int place, Form form, char[] source, int from, int size) {
        if (place >= forms.length) {
            widen(place);
        }
        while (count < place) {
            forms[count++] = Form.NULL;
        }
        count = Math.max(count, place + 1);
        forms[place] = form;
        starts[place] = length;
        int usual = putBare(source, from, size);
        putAny(source, from + usual, from + size);
        bare[place] = usual == size;
        ends[place] = length;
    }

    /** Returns how many letters it has taken. */
    private int putBare(char[] source, int from, int size) {
        byte[] out = reserve(size);
        int start = length;
        int done = 0;
        for (; done < size; done++) {
            char letter = source[from + done];
            if ((char) (letter - ' ') >= 0x60 || letter == '\\') {
                break;
            }
            out[start + done] = (byte) letter;
        }
        length += done;
        return done;
    }

    private void putAny(char[] source, int from, int to) {
        for (int next = from; next < to; ) {
            int letter = Character.codePointAt(source, next, to);
            next += Character.charCount(letter);
            byte[] out = reserve(4);
            if (letter < 0x80 || (letter >= Character.MIN_SURROGATE && letter <= Character.MAX_SURROGATE)) {
                out[length++] = letter < 0x80 ? (byte) letter : UNREADABLE;
            } else {
                int tail = letter < 0x800 ? 1 : letter < 0x10000 ? 2 : 3;
                out[length++] = (byte) ((0xff80 >> tail) | (letter >> (6 * tail)));
                while (tail-- > 0) {
                    out[length++] = (byte) (0x80 | ((letter >> (6 * tail)) & 0x3f));
                }
            }
        }
    }

    private byte[] reserve(int size) {
        if (size > own.length - length) {
            own = Arrays.copyOf(own, length + size + (length + size) / 2);
            bytes = own;
        }
        return own;
    }

    private void widen(int place) {
        forms = Arrays.copyOf(forms, 2 * place);
        starts = Arrays.copyOf(starts, 2 * place);
        ends = Arrays.copyOf(ends, 2 * place);
        bare = Arrays.copyOf(bare, 2 * place);
    }

    /** Keeps nothing but the start of the line's text. */
    void spoil(String reason, String text) {
        begin(line);
        fault = reason;
        char[] start = text.substring(0, Math.min(text.length(), 100_000)).toCharArray();
        add(Form.TEXT, start, 0, start.length);
    }

    public boolean isNull(int place) {
        return place < 0 || place >= count || forms[place] == Form.NULL;
    }

    public boolean isBlank(int place) {
        if (isNull(place)) {
            return true;
        }
        int to = ends[place];
        for (int at = starts[place]; at < to; ) {
            if (bytes[at] >= 0 && bytes[at] <= ' ') {
                at++;
            } else if (bytes[at] == (byte) 0xc2 && at + 1 < to && bytes[at + 1] == (byte) 0xa0) {
                // A space that does not break.
                at += 2;
            } else {
                return false;
            }
        }
        return true;
    }

    /** Whether the values from this one on are. */
    boolean isBlankFrom(int place) {
        for (int at = place; at < count; at++) {
            if (!isBlank(at)) {
                return false;
            }
        }
        return true;
    }

    /** With {@link Content#UNREADABLE} for what is malformed. */
    public String text(int place) {
        int size = ends[place] - starts[place];
        if (bare[place] || RowValues.isUnicode(bytes, starts[place], size)) {
            return new String(bytes, starts[place], size, bare[place] ? ISO_8859_1 : UTF_8);
        }
        CharBuffer letters = CharBuffer.allocate(size);
        Content.decoder(UTF_8).decode(ByteBuffer.wrap(bytes, starts[place], size), letters, true);
        return letters.flip().toString();
    }
}
