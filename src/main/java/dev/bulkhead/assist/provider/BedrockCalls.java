package dev.bulkhead.assist.provider;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.auth.token.credentials.StaticTokenProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.bedrockruntime.BedrockRuntimeClient;
import software.amazon.awssdk.services.bedrockruntime.BedrockRuntimeClientBuilder;
import software.amazon.awssdk.services.bedrockruntime.auth.scheme.BedrockRuntimeAuthSchemeProvider;
import software.amazon.awssdk.services.bedrockruntime.model.ContentBlock;
import software.amazon.awssdk.services.bedrockruntime.model.ConversationRole;
import software.amazon.awssdk.services.bedrockruntime.model.ConverseOutput;
import software.amazon.awssdk.services.bedrockruntime.model.ConverseRequest;
import software.amazon.awssdk.services.bedrockruntime.model.Message;
import software.amazon.awssdk.services.bedrockruntime.model.SystemContentBlock;

/** One call of Bedrock's Converse. Unless the settings ask for it, no profile is read and no metadata service is asked. */
final class BedrockCalls {
    private BedrockCalls() {}

    static String converse(ModelSettings settings, Transport transport, Prompt prompt) {
        ConverseRequest.Builder request = ConverseRequest.builder()
                .modelId(settings.model())
                .messages(prompt.turns().stream().map(BedrockCalls::message).toList());
        if (!prompt.system().isBlank()) {
            request.system(SystemContentBlock.fromText(prompt.system()));
        }
        settings.maxTokens().ifPresent(limit -> request.inferenceConfig(inference -> inference.maxTokens(limit)));
        try (BedrockRuntimeClient client = client(settings, transport)) {
            ConverseOutput output = client.converse(request.build()).output();
            if (output == null || output.message() == null) {
                throw Setback.malformed(settings);
            }
            return output.message().content().stream()
                    .map(ContentBlock::text)
                    .filter(Objects::nonNull)
                    .collect(Collectors.joining());
        }
    }

    private static Message message(Turn turn) {
        return Message.builder()
                .role(turn.role() == Turn.Role.USER ? ConversationRole.USER : ConversationRole.ASSISTANT)
                .content(ContentBlock.fromText(turn.text()))
                .build();
    }

    private static BedrockRuntimeClient client(ModelSettings settings, Transport transport) {
        BedrockRuntimeClientBuilder client = BedrockRuntimeClient.builder()
                .httpClient(new BedrockHttp(transport))
                .defaultsMode(DefaultsMode.STANDARD)
                .region(Region.of(settings.region()))
                .endpointOverride(settings.url())
                .fipsEnabled(false)
                .dualstackEnabled(false)
                .overrideConfiguration(calls -> calls.retryStrategy(AwsRetryStrategy.doNotRetry())
                        .defaultProfileFile(ProfileFile.aggregator().build()));
        if (settings.login() instanceof Login.Key key) {
            client.authSchemeProvider(BedrockRuntimeAuthSchemeProvider.defaultProvider(List.of("httpBearerAuth")))
                    .tokenProvider(StaticTokenProvider.create(key::value))
                    .credentialsProvider(AnonymousCredentialsProvider.create());
        } else {
            client.authSchemeProvider(BedrockRuntimeAuthSchemeProvider.defaultProvider(List.of("sigv4")))
                    .credentialsProvider(StaticCredentialsProvider.create(credentials(settings.login())));
        }
        return client.build();
    }

    private static AwsCredentials credentials(Login login) {
        if (login instanceof Login.AwsKeys keys) {
            return keys.sessionToken()
                    .<AwsCredentials>map(token -> AwsSessionCredentials.create(keys.id(), keys.secret(), token))
                    .orElseGet(() -> AwsBasicCredentials.create(keys.id(), keys.secret()));
        }
        try (DefaultCredentialsProvider chain =
                DefaultCredentialsProvider.builder().build()) {
            return chain.resolveCredentials();
        } catch (SdkException none) {
            throw Setback.lasting(
                    ModelException.Kind.DENIED,
                    "No AWS credentials were found in a profile, or for this container or machine.",
                    "Set AWS_BEARER_TOKEN_BEDROCK, or the variables that `aws configure export-credentials` prints.");
        }
    }
}
