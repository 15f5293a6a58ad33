package dev.bulkhead.assist.provider;

import dev.bulkhead.assist.provider.Variables.Wrong;
import dev.bulkhead.option.ScalarType;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a model's settings from the environment. */
final class ModelVariables {
    static final String PROVIDER = "BULKHEAD_MODEL_PROVIDER";
    static final String MODEL = "BULKHEAD_MODEL";
    static final String TIMEOUT = "BULKHEAD_MODEL_TIMEOUT";
    static final String MAX_TOKENS = "BULKHEAD_MODEL_MAX_TOKENS";
    private static final String ALLOW_HTTP = "BULKHEAD_MODEL_ALLOW_HTTP";
    private static final String DEFAULT_CREDENTIALS = "BULKHEAD_MODEL_DEFAULT_CREDENTIALS";

    private static final String ADVICE = """
            No language model is configured. Set the variables of one provider:
              Anthropic       ANTHROPIC_API_KEY
              OpenAI          OPENAI_API_KEY
              a local server  OPENAI_BASE_URL, such as http://localhost:11434/v1, and BULKHEAD_MODEL
              Bedrock         AWS_BEARER_TOKEN_BEDROCK, AWS_REGION and BULKHEAD_MODEL
            docs/models.md has the rest.""";

    private static final ScalarType<String> PROVIDERS =
            new ScalarType.Text("(?i)anthropic|openai|bedrock|none", "anthropic, openai, bedrock or none");
    private static final ScalarType<String> KEY =
            new ScalarType.Text("[!-~]{1,16384}", "at most 16,384 ASCII characters, without spaces or line breaks");
    private static final ScalarType<String> NAME =
            new ScalarType.Text("[ -~]{1,2048}", "a model's name of at most 2,048 ASCII characters");
    private static final ScalarType<String> REGION =
            new ScalarType.Text("[a-z][a-z0-9-]{0,38}[0-9]", "a region such as eu-west-1");

    private final Variables variables;

    ModelVariables(Map<String, String> environment) {
        variables = new Variables(environment);
    }

    ModelChoice choose(Consumer<String> notices) {
        try {
            return settings()
                    .<ModelChoice>map(found -> new ModelChoice.Chosen(found.name(), new RemoteModel(found, notices)))
                    .orElseGet(() -> new ModelChoice.None(
                            variables.has(PROVIDER)
                                    ? PROVIDER + " is none. Unset it to use a language model."
                                    : ADVICE));
        } catch (Wrong wrong) {
            return new ModelChoice.Invalid(String.valueOf(wrong.getMessage()));
        }
    }

    Optional<ModelSettings> settings() {
        return provider().map(this::settings);
    }

    private Optional<Provider> provider() {
        Optional<String> named = variables.find(PROVIDER, PROVIDERS).map(name -> name.toUpperCase(Locale.ROOT));
        if (named.isPresent()) {
            return named.filter(name -> !name.equals("NONE")).map(Provider::valueOf);
        }
        // AWS's ordinary keys choose nothing, since they may be there for S3.
        List<Provider> offered = Stream.of(Provider.values())
                .filter(provider -> variables.has(provider.keyVariable)
                        || (provider == Provider.OPENAI && variables.has(provider.urlVariable)))
                .toList();
        if (offered.size() > 1) {
            // A guess could send to a vendor what was meant for a local server.
            throw new Wrong("The environment names several providers of models. Choose one: set " + PROVIDER + " to "
                    + offered.stream()
                            .map(provider -> provider.name().toLowerCase(Locale.ROOT))
                            .collect(Collectors.joining(" or "))
                    + ".");
        }
        return offered.stream().findFirst();
    }

    private ModelSettings settings(Provider provider) {
        Login login = login(provider);
        String region = provider == Provider.BEDROCK ? region() : "";
        URI url = variables.find(provider.urlVariable, Addresses.BASE_URL).orElseGet(() -> vendor(provider, region));
        if (!(login instanceof Login.Anonymous)
                && !Addresses.isEncrypted(url)
                && !Addresses.isLoopback(url)
                && !variables.isTrue(ALLOW_HTTP)) {
            throw new Wrong(provider.urlVariable + " would carry the key to another host unencrypted."
                    + " Use https://, or set " + ALLOW_HTTP + "=true if you trust the network.");
        }
        return new ModelSettings(
                provider,
                variables.find(MODEL, NAME).orElseGet(() -> defaultModel(provider, login)),
                url,
                region,
                login,
                variables.find(TIMEOUT, new ScalarType.Span("100ms", "1h")).orElse(Duration.ofMinutes(5)),
                variables.find(MAX_TOKENS, new ScalarType.Whole(1, 1_000_000)),
                Addresses.proxy(url, variables));
    }

    private Login login(Provider provider) {
        Optional<String> key = variables.find(provider.keyVariable, KEY);
        if (key.isPresent()) {
            return new Login.Key(key.get());
        } else if (provider == Provider.BEDROCK) {
            return awsLogin();
        } else if (provider == Provider.OPENAI && variables.has(provider.urlVariable)) {
            return new Login.Anonymous();
        }
        throw new Wrong(provider.title + " needs a key. Set " + provider.keyVariable + ".");
    }

    private Login awsLogin() {
        Optional<String> id = variables.find("AWS_ACCESS_KEY_ID", KEY);
        Optional<String> secret = variables.find("AWS_SECRET_ACCESS_KEY", KEY);
        if (id.isPresent() && secret.isPresent()) {
            return new Login.AwsKeys(id.get(), secret.get(), variables.find("AWS_SESSION_TOKEN", KEY));
        } else if (variables.isTrue(DEFAULT_CREDENTIALS)) {
            return new Login.AwsDefault();
        }
        throw new Wrong("Bedrock needs a login. Set AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID and"
                + " AWS_SECRET_ACCESS_KEY, or " + DEFAULT_CREDENTIALS + "=true for a profile or this machine's role.");
    }

    private String region() {
        return variables
                .find("AWS_REGION", REGION)
                .or(() -> variables.find("AWS_DEFAULT_REGION", REGION))
                .orElseThrow(() -> new Wrong("Bedrock needs a region. Set AWS_REGION, such as eu-west-1."));
    }

    private static URI vendor(Provider provider, String region) {
        return URI.create(
                switch (provider) {
                    case ANTHROPIC -> "https://api.anthropic.com";
                    case OPENAI -> "https://api.openai.com/v1";
                    case BEDROCK -> "https://bedrock-runtime." + region + ".amazonaws.com";
                });
    }

    private static String defaultModel(Provider provider, Login login) {
        if (login instanceof Login.Anonymous) {
            throw new Wrong("Set " + MODEL + " to the name of a model that the server of OPENAI_BASE_URL has.");
        }
        return switch (provider) {
            case ANTHROPIC -> "claude-sonnet-5-5";
            case OPENAI -> "gpt-6.1-sol";
            // The name decides in which regions a request may be processed, which is not ours to choose.
            case BEDROCK ->
                throw new Wrong("Set " + MODEL + " to the id of one of Bedrock's models or inference"
                        + " profiles, such as us.anthropic.claude-sonnet-5-5.");
        };
    }
}
