package dev.bulkhead.job;

import dev.bulkhead.option.Condition;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Rule;
import dev.bulkhead.option.ScalarType;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Where and for whom a running job listens.
 *
 * @param port 0 stands for any free one
 * @param token opens everything, beside the one that each start makes
 * @param readToken opens what only looks
 */
public record HttpSpec(String host, int port, Optional<String> token, Optional<String> readToken, Optional<Tls> tls) {

    /** Two PEM files. */
    public record Tls(Path certificate, Path key) {}

    private static final ScalarType.Text FILE = new ScalarType.Text("[^\\x00]{1,4096}", "a file's path");

    static final Option<String> HOST = Option.of(
                    "http.host",
                    new ScalarType.Text("[\\w.:%\\[\\]-]{1,255}", "a host name or an IP address, such as 0.0.0.0"),
                    "The address at which a running job [serves HTTP](http.md).")
            .orElse("127.0.0.1");
    private static final Option<Integer> PORT = Option.of(
            "http.port",
            new ScalarType.Whole(0, 65_535),
            "Its port; by default, or with 0, any free one. A batch job serves HTTP only if this is set.");
    private static final Option<String> TOKEN = Option.of(
                    "http.token",
                    ScalarType.Text.TOKEN,
                    "A lasting token, such as `${BULKHEAD_TOKEN}`, beside the one that each start makes.")
            .asSecret();
    private static final Option<String> READ_TOKEN = Option.of(
                    "http.read_token",
                    ScalarType.Text.TOKEN,
                    "A token that can look, as Prometheus does, but give no orders.")
            .asSecret();
    private static final Option<String> CERTIFICATE = Option.of(
            "http.tls.certificate",
            FILE,
            "Turns TLS on: a PEM file with the certificate, followed by any intermediate ones.");
    private static final Option<String> KEY =
            Option.of("http.tls.key", FILE, "A PEM file with its private key, in PKCS #8 and not encrypted.");

    public static final OptionRules RULES = OptionRules.of(HOST, PORT, TOKEN, READ_TOKEN, CERTIFICATE, KEY)
            .with(
                    new Rule.RequiredWhen(KEY, new Condition.Given(CERTIFICATE)),
                    new Rule.OnlyWhen(KEY, new Condition.Given(CERTIFICATE)));

    public HttpSpec(String host, int port) {
        this(host, port, Optional.empty(), Optional.empty(), Optional.empty());
    }

    public static void check(Options options, Consumer<Mistake> mistakes) {
        if (options.find(TOKEN).isPresent() && options.find(TOKEN).equals(options.find(READ_TOKEN))) {
            mistakes.accept(new Mistake(
                    options.origin(READ_TOKEN),
                    "http.read_token must differ from http.token, or it could give orders"));
        }
    }

    /** Nothing for a job that serves no HTTP. */
    public static Optional<HttpSpec> of(Options options, boolean streams) {
        return options.find(PORT)
                .or(() -> streams ? Optional.of(0) : Optional.empty())
                .map(port -> new HttpSpec(
                        options.get(HOST),
                        port,
                        options.find(TOKEN),
                        options.find(READ_TOKEN),
                        options.find(CERTIFICATE).map(file -> new Tls(Path.of(file), Path.of(options.get(KEY))))));
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
