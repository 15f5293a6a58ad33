package dev.bulkhead.assist.provider;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Looks at the settings that result. Nothing here asks a model. */
class ModelChoiceTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "HOME=/home/me",
                "ANTHROPIC_API_KEY= OPENAI_API_KEY=",
                "AWS_ACCESS_KEY_ID=id AWS_SECRET_ACCESS_KEY=tulip AWS_REGION=eu-west-1 AWS_PROFILE=s3"
            })
    void withoutAKeyItSaysHowToSetOne(String variables) {
        assertThat(((ModelChoice.None) ModelChoice.from(environment(variables))).advice())
                .contains("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL", "AWS_BEARER_TOKEN_BEDROCK");
    }

    @Test
    void modelsCanBeTurnedOff() {
        assertThat(ModelChoice.from(environment("BULKHEAD_MODEL_PROVIDER=none OPENAI_API_KEY=tulip")))
                .isInstanceOf(ModelChoice.None.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ANTHROPIC_API_KEY=tulip | claude-sonnet-5-5 | https://api.anthropic.com
            OPENAI_API_KEY=tulip | gpt-6.1-sol | https://api.openai.com/v1
            OPENAI_API_KEY=tulip ANTHROPIC_API_KEY=tulip BULKHEAD_MODEL_PROVIDER=OpenAI | gpt-6.1-sol | https://api.openai.com/v1
            OPENAI_BASE_URL=http://gpu:8000/v1/ BULKHEAD_MODEL=qwen3:8b | qwen3:8b | http://gpu:8000/v1
            OPENAI_BASE_URL=http://[::1]:80 OPENAI_API_KEY=tulip BULKHEAD_MODEL=m | m | http://[::1]:80
            OPENAI_BASE_URL=http://gpu OPENAI_API_KEY=tulip BULKHEAD_MODEL_ALLOW_HTTP=true | gpt-6.1-sol | http://gpu
            AWS_BEARER_TOKEN_BEDROCK=tulip AWS_DEFAULT_REGION=us-east-2 BULKHEAD_MODEL=m AWS_ENDPOINT_URL=http://minio | m | https://bedrock-runtime.us-east-2.amazonaws.com
            """)
    void theEnvironmentNamesTheModel(String variables, String model, String url) {
        ModelSettings settings = settings(variables);
        assertThat(settings.model()).isEqualTo(model);
        assertThat(settings.url()).hasToString(url);
        assertThat(settings.timeout()).isEqualTo(Duration.ofMinutes(5));
        assertThat(settings.toString()).doesNotContain("tulip");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ANTHROPIC_API_KEY=tulip OPENAI_BASE_URL=http://localhost | BULKHEAD_MODEL_PROVIDER to anthropic or openai
            BULKHEAD_MODEL_PROVIDER=tulip | must be anthropic, openai, bedrock or none
            BULKHEAD_MODEL_PROVIDER=anthropic OPENAI_API_KEY=tulip | Set ANTHROPIC_API_KEY
            BULKHEAD_MODEL_PROVIDER=openai | Set OPENAI_API_KEY
            BULKHEAD_MODEL_PROVIDER=bedrock AWS_ACCESS_KEY_ID=tulip | needs a login
            AWS_BEARER_TOKEN_BEDROCK=tulip | Set AWS_REGION
            AWS_BEARER_TOKEN_BEDROCK=tulip AWS_REGION=elsewhere.example/1 | AWS_REGION must be
            AWS_BEARER_TOKEN_BEDROCK=tulip AWS_REGION=eu-west-1 | Set BULKHEAD_MODEL
            OPENAI_BASE_URL=http://localhost:11434/v1 | Set BULKHEAD_MODEL
            OPENAI_API_KEY=“tulip” | OPENAI_API_KEY must be
            OPENAI_API_KEY=tulip OPENAI_BASE_URL=http://gpu/v1 | unencrypted
            OPENAI_API_KEY=tulip OPENAI_BASE_URL=http://127.0.0.1.example/v1 | unencrypted
            OPENAI_BASE_URL=https://me:tulip@gpu/v1 | without a login
            OPENAI_BASE_URL=https://gpu/v1?key=tulip | or a query
            OPENAI_BASE_URL=localhost:11434 | OPENAI_BASE_URL must be
            OPENAI_BASE_URL=http://gpu:99999 | OPENAI_BASE_URL must be
            OPENAI_BASE_URL=http://%tulip | OPENAI_BASE_URL must be
            OPENAI_API_KEY=tulip BULKHEAD_MODEL_TIMEOUT=30 | BULKHEAD_MODEL_TIMEOUT must be a duration
            OPENAI_API_KEY=tulip BULKHEAD_MODEL_MAX_TOKENS=0 | BULKHEAD_MODEL_MAX_TOKENS must be
            OPENAI_API_KEY=tulip HTTPS_PROXY=http://me:tulip@proxy | HTTPS_PROXY must be
            """)
    void aMistakeNamesItsVariableAndQuotesNoValue(String variables, String problem) {
        assertThat(((ModelChoice.Invalid) ModelChoice.from(environment(variables))).problem())
                .contains(problem)
                .doesNotContain("tulip");
    }

    @Test
    void theSdkLooksForCredentialsOnlyWhenAsked() {
        String bedrock = "BULKHEAD_MODEL_PROVIDER=bedrock AWS_REGION=eu-west-1 BULKHEAD_MODEL=m";
        assertThat(ModelChoice.from(environment(bedrock))).isInstanceOf(ModelChoice.Invalid.class);
        assertThat(settings(bedrock + " BULKHEAD_MODEL_DEFAULT_CREDENTIALS=true")
                        .login())
                .isEqualTo(new Login.AwsDefault());
    }

    @Test
    void aProxyServesWhatIsNeitherLocalNorExcepted() {
        String proxied = "OPENAI_API_KEY=tulip https_proxy=proxy:3128 ";
        assertThat(settings(proxied + "NO_PROXY=ai.com,").proxy())
                .contains(InetSocketAddress.createUnresolved("proxy", 3128));
        assertThat(settings(proxied + "NO_PROXY=db,.OPENAI.com").proxy()).isEmpty();
        assertThat(settings(proxied + "no_proxy=*").proxy()).isEmpty();
        assertThat(settings(proxied + "OPENAI_BASE_URL=https://localhost").proxy())
                .isEmpty();
    }

    private static ModelSettings settings(String variables) {
        return new ModelVariables(environment(variables)).settings().orElseThrow();
    }

    private static Map<String, String> environment(String variables) {
        Map<String, String> environment = new HashMap<>();
        for (String variable : variables.split(" ", -1)) {
            String[] parts = variable.split("=", 2);
            environment.put(parts[0], parts[1]);
        }
        return environment;
    }
}
