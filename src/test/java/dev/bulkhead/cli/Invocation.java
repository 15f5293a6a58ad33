package dev.bulkhead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.cli.command.Cancellation;
import dev.bulkhead.cli.output.Terminal;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Map;

/** One command line, run in this process. */
public record Invocation(int exit, String out, String err) {

    public static Invocation of(Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit = new Cli(new Terminal(out, err, false), Map.of(), new Cancellation(() -> {}))
                .execute(Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new));
        return new Invocation(exit, out.toString(UTF_8), err.toString(UTF_8));
    }

    public Invocation expect(int code) {
        assertThat(exit).as(out + err).isEqualTo(code);
        assertThat(out + err).doesNotContain("\tat ");
        return this;
    }
}
