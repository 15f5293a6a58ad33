package dev.bulkhead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.cli.command.Cancellation;
import dev.bulkhead.cli.output.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.ParameterException;

/**
 * A process that runs many command lines in its working folder, and so spares each a start of Java. A caller sends the name of a
 * folder with the files args, env and in, and gets the exit code. An empty name is Ctrl-C for all that runs.
 */
public final class CommandHost {

    private final Set<Cancellation> running = ConcurrentHashMap.newKeySet();

    private CommandHost() {}

    public static void main(String[] arguments) throws IOException {
        var unused = ProcessHandle.current().parent().orElseThrow().onExit().thenRun(() -> System.exit(1));
        CommandHost host = new CommandHost();
        try (ServerSocket server =
                new ServerSocket(Integer.parseInt(arguments[0]), 10, InetAddress.getLoopbackAddress())) {
            System.out.println("ready");
            while (true) {
                Socket caller = server.accept();
                new Thread(() -> host.serve(caller)).start();
            }
        }
    }

    /** Throws what the parser has against these arguments. A sentence may name a command without those that it needs. */
    public static void parse(List<String> arguments, boolean whole) throws ParameterException {
        var parser = new Commands().parser();
        parser.getCommandSpec().parser().collectErrors(true);
        parser.getSubcommands()
                .values()
                .forEach(command -> command.getCommandSpec().parser().collectErrors(true));
        for (var result = parser.parseArgs(arguments.toArray(String[]::new));
                result != null;
                result = result.subcommand()) {
            for (Exception error : result.errors()) {
                if (whole || !(error instanceof MissingParameterException)) {
                    throw new ParameterException(parser, error.getMessage());
                }
            }
        }
    }

    private void serve(Socket caller) {
        try (caller) {
            String call = new BufferedReader(new InputStreamReader(caller.getInputStream(), UTF_8)).readLine();
            if (call.isEmpty()) {
                running.forEach(Cancellation::ask);
            } else {
                caller.getOutputStream().write((run(Path.of(call)) + "\n").getBytes(UTF_8));
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private int run(Path call) throws IOException {
        Map<String, String> environment = new HashMap<>();
        for (String variable : words(call.resolve("env"))) {
            String[] parts = variable.split("=", 2);
            environment.put(parts[0], parts[1]);
        }
        Cancellation cancellation = new Cancellation(() -> {});
        running.add(cancellation);
        try (InputStream in = Files.newInputStream(call.resolve("in"));
                OutputStream out = Files.newOutputStream(call.resolve("out"));
                OutputStream err = Files.newOutputStream(call.resolve("err"))) {
            return new Cli(new Terminal(in, out, err, false), environment, cancellation)
                    .execute(words(call.resolve("args")).toArray(String[]::new));
        } finally {
            running.remove(cancellation);
        }
    }

    private static List<String> words(Path file) throws IOException {
        List<String> words = List.of(Files.readString(file).split("\0", -1));
        return words.subList(0, words.size() - 1);
    }
}
