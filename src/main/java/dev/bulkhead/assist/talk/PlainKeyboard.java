package dev.bulkhead.assist.talk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;

/** Lines of UTF-8 from a pipe, a file or a dumb terminal. It shows no prompt. */
public final class PlainKeyboard implements Keyboard {
    private final Reader in;
    private boolean ended;

    public PlainKeyboard(InputStream in) {
        this.in = new BufferedReader(new InputStreamReader(in, UTF_8));
    }

    /** Not by {@link BufferedReader#readLine}, which holds a line of any length. */
    @Override
    public Input read(String prompt) {
        StringBuilder line = new StringBuilder();
        while (!ended) {
            int letter = nextLetter();
            if (letter == '\n') {
                return new Line(line.toString());
            }
            ended = letter < 0;
            if (!ended && letter != '\r' && letter != 0xFEFF && line.length() <= MAX_LENGTH) {
                line.append((char) letter);
            }
        }
        return line.isEmpty() ? Key.END : new Line(line.toString());
    }

    private int nextLetter() {
        try {
            return in.read();
        } catch (IOException broken) {
            return -1;
        }
    }
}
