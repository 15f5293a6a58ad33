package dev.bulkhead.assist.talk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOError;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.jline.reader.Candidate;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.LineReaderImpl;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.InfoCmp;

/** The process's terminal, with JLine's editing. JLine is given no file, so it stores nothing. */
public final class EditingKeyboard implements Keyboard {
    private final Terminal terminal;
    private final OfferedHistory history = new OfferedHistory();
    private final LineReader reader;

    public EditingKeyboard() throws IOException {
        terminal = TerminalBuilder.builder()
                .system(true)
                .dumb(true)
                .encoding(UTF_8)
                .build();
        reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .history(history)
                // This is prose: quotes, backslashes and ! mean nothing.
                .parser(new DefaultParser().quoteChars(new char[0]).escapeChars(null))
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.HISTORY_IGNORE_SPACE, false)
                .option(LineReader.Option.HISTORY_REDUCE_BLANKS, false)
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "  ")
                .completer((unused, line, candidates) -> {
                    if (line.wordIndex() == 0) {
                        for (Verb verb : Verb.values()) {
                            candidates.add(new Candidate(verb.word()));
                        }
                    }
                })
                .build();
    }

    @Override
    public Input read(String prompt) {
        try {
            return new Line(reader.readLine(prompt));
        } catch (UserInterruptException e) {
            Thread.interrupted();
            return Key.CANCEL;
        } catch (EndOfFileException | IOError gone) {
            return Key.END;
        }
    }

    @Override
    public void offer(List<String> entries) {
        history.replace(entries);
    }

    @Override
    public void onInterrupt(Runnable action) {
        terminal.handle(Terminal.Signal.INT, signal -> action.run());
    }

    @Override
    public void close() throws IOException {
        if (reader.isReading()) {
            terminal.writer().println(LineReaderImpl.BRACKETED_PASTE_OFF);
            terminal.puts(InfoCmp.Capability.keypad_local);
            terminal.flush();
        }
        terminal.close();
    }

    private static final class OfferedHistory extends DefaultHistory {
        /** The reader would add each line as it was typed, with its secrets. */
        @Override
        public void add(Instant time, String line) {}

        void replace(List<String> entries) {
            try {
                purge();
            } catch (IOException e) {
                throw new IllegalStateException("the history has no file", e);
            }
            entries.forEach(entry -> internalAdd(Instant.EPOCH, entry));
            moveToEnd();
        }
    }
}
