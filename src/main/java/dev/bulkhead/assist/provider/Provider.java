package dev.bulkhead.assist.provider;

/** A wire format, with the variables that its vendor's own tools read. */
enum Provider {
    ANTHROPIC("Anthropic", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
    OPENAI("OpenAI", "OPENAI_API_KEY", "OPENAI_BASE_URL"),
    BEDROCK("Bedrock", "AWS_BEARER_TOKEN_BEDROCK", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME");

    final String title;
    final String keyVariable;
    final String urlVariable;

    Provider(String title, String keyVariable, String urlVariable) {
        this.title = title;
        this.keyVariable = keyVariable;
        this.urlVariable = urlVariable;
    }
}
