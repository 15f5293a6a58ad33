package dev.bulkhead.connector.edge;

import dev.bulkhead.edge.Protocol;
import dev.bulkhead.option.Condition;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Rule;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.option.ValueType;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** The keys of an edge source. */
final class EdgeOptions {

    static final String TYPE = "edge";

    private static final ScalarType.Text FILE = new ScalarType.Text("[^\\x00]{1,4096}", "a file's path");

    static final Option<String> HOST = Option.of(
                    "host",
                    new ScalarType.Text("[\\w.:%\\[\\]-]{1,255}", "a host name or an IP address, such as 0.0.0.0"),
                    "The address at which the job [listens for agents](edge.md).")
            .orElse("127.0.0.1");
    static final Option<Integer> PORT = Option.of("port", new ScalarType.Whole(1, 65_535), "Its port.")
            .orElse(Integer.toString(Protocol.DEFAULT_PORT));
    static final Option<String> TOKEN = Option.of(
                    "token", ScalarType.Text.TOKEN, "The token of every agent that `agents` does not name.")
            .asSecret();
    private static final Option<Map<String, String>> AGENTS = Option.of(
                    "agents",
                    new ValueType.TextMap(ScalarType.Text.TOKEN, false),
                    "Agents' names, each with a token of its own.")
            .asSecret();
    static final Option<String> CERTIFICATE = Option.of(
            "tls.certificate",
            FILE,
            "Turns TLS on: a PEM file with the certificate, followed by any intermediate ones.");
    static final Option<String> KEY =
            Option.of("tls.key", FILE, "A PEM file with its private key, in PKCS #8 and not encrypted.");
    static final Option<Integer> MAX_AGENTS = Option.of(
                    "max_agents", new ScalarType.Whole(1, 10_000), "How many agents may be connected at once.")
            .orElse("1000");
    static final Option<Integer> MAX_INPUTS = Option.of(
                    "max_inputs",
                    new ScalarType.Whole(1, 10_000),
                    "How many differently named inputs, and so tables, the agents may bring.")
            .orElse("1000");
    static final Option<Long> BUFFER = Option.of(
                    "buffer",
                    new ScalarType.Size("64kB", "16GB"),
                    "The memory for compressed batches that wait for the sink, up to an eighth of the heap. Past it, agents wait.")
            .orElse("64MB");
    static final Option<Duration> SILENCE = Option.of(
                    "silence_timeout",
                    new ScalarType.Span("1s", "10m"),
                    "How long a connection may be silent before either end gives it up.")
            .orElse("30s");

    static final OptionRules RULES = OptionRules.of(
                    HOST, PORT, TOKEN, AGENTS, CERTIFICATE, KEY, MAX_AGENTS, MAX_INPUTS, BUFFER, SILENCE)
            .with(
                    new Rule.RequiredWhen(TOKEN, new Condition.Absent(AGENTS)),
                    new Rule.RequiredWhen(KEY, new Condition.Given(CERTIFICATE)),
                    new Rule.OnlyWhen(KEY, new Condition.Given(CERTIFICATE)));

    private EdgeOptions() {}

    /** Throws an {@link IllegalArgumentException} for a mistake that the rules do not find. */
    static void check(Options options) {
        Map<String, String> agents = options.find(AGENTS).orElse(Map.of());
        if (agents.isEmpty() && !options.isGiven(TOKEN)) {
            throw new IllegalArgumentException("agents names no agent, so none could connect; name one, or set token");
        } else if (!agents.keySet().stream().allMatch(Protocol::isAgentName)) {
            throw new IllegalArgumentException("each name under agents must be " + Protocol.AGENT_NAME_RULE);
        }
    }

    /** An agent that has a token of its own cannot be impersonated with the shared one. */
    static Optional<String> tokenOf(Options options, String agent) {
        return options.find(AGENTS).map(tokens -> tokens.get(agent)).or(() -> options.find(TOKEN));
    }
}
