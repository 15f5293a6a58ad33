package dev.bulkhead.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.bulkhead.model.Printable;
import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;

/** The process's output: whole lines of UTF-8 without control characters, below which one live line may stand. */
public final class Terminal {

    private static final String ERASE_LINE = "\r\033[K";
    private static final int MAX_ANSWER = 80;
    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";

    private final InputStream in;
    private final PrintStream out;
    private final PrintStream err;
    private final boolean interactive;
    private String live = "";

    public Terminal(OutputStream out, OutputStream err, boolean interactive) {
        this(InputStream.nullInputStream(), out, err, interactive);
    }

    public Terminal(InputStream in, OutputStream out, OutputStream err, boolean interactive) {
        this.in = in;
        this.out = new PrintStream(out, false, UTF_8);
        this.err = new PrintStream(err, false, UTF_8);
        this.interactive = interactive;
    }

    public static Terminal ofProcess() {
        return new Terminal(System.in, System.out, System.err, isTerminal() && !"dumb".equals(System.getenv("TERM")));
    }

    public boolean isInteractive() {
        return interactive;
    }

    public InputStream in() {
        return in;
    }

    /** Whether the user answers yes. Where nobody watches, nothing is asked and the answer is no. */
    public boolean confirm(String question) {
        if (!interactive) {
            return false;
        }
        err.print(Printable.of(question) + " [y/N] ");
        err.flush();
        StringBuilder answer = new StringBuilder();
        try {
            for (int next = in.read(); next >= 0 && next != '\n'; next = in.read()) {
                if (answer.length() < MAX_ANSWER) {
                    answer.append((char) next);
                }
            }
        } catch (IOException closed) {
            return false;
        }
        return answer.toString().strip().matches("(?i)y|yes");
    }

    public void print(String line) {
        print(List.of(line));
    }

    public void print(List<String> lines) {
        write(out, lines);
    }

    public void printError(String line) {
        write(err, List.of(line));
    }

    /** Replaces the live line; an empty one removes it. */
    public synchronized void show(String line) {
        if (!line.equals(live)) {
            live = line;
            drawLive();
        }
    }

    /** Whether standard output has refused something, as a pipe does whose reader has ended. */
    public boolean isBroken() {
        return out.checkError();
    }

    private synchronized void write(PrintStream stream, List<String> lines) {
        if (!live.isEmpty()) {
            out.print(ERASE_LINE);
            out.flush();
        }
        stream.print(lines.stream().map(line -> Printable.of(line) + "\n").collect(joining()));
        stream.flush();
        if (!live.isEmpty()) {
            drawLive();
        }
    }

    /** A line that wrapped in a narrow window could not be erased again. */
    private void drawLive() {
        out.print(ERASE_LINE + WRAP_OFF + live + WRAP_ON);
        out.flush();
    }

    @SuppressWarnings("SystemConsoleNull") // Up to Java 21 a missing console is the only sign.
    private static boolean isTerminal() {
        Console console = System.console();
        try {
            return console != null
                    && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException beforeJava22) {
            return true;
        }
    }
}
