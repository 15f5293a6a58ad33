package dev.bulkhead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.cli.command.Cancellation;
import dev.bulkhead.cli.output.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;

/** One command line, run in this process. */
public record Invocation(int exit, String out, String err) {

    public static Invocation of(Object... arguments) {
        return typing("", false, Map.of(), Arrays.stream(arguments));
    }

    /** With this standard input, which is a terminal's if {@code interactive}, and these variables. */
    public static Invocation typing(
            String input, boolean interactive, Map<String, String> environment, Stream<?> arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, interactive);
        int exit = new Cli(terminal, environment, new Cancellation(() -> {}))
                .execute(arguments.map(String::valueOf).toArray(String[]::new));
        return new Invocation(exit, out.toString(UTF_8), err.toString(UTF_8));
    }

    public Invocation expect(int code) {
        assertThat(exit).as(out + err).isEqualTo(code);
        assertThat(out + err).doesNotContain("\tat ");
        return this;
    }
}
