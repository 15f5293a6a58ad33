package dev.bulkhead.assist.provider;

import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.openai.OpenAiChatModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** One call of Anthropic's Messages or of OpenAI's Chat Completions. No temperature is sent: newer models refuse it. */
final class LangChainCalls {
    /** Anthropic demands a limit, and counts the model's thinking against it. */
    private static final int ANTHROPIC_TOKENS = 16_000;

    private LangChainCalls() {}

    static String anthropic(ModelSettings settings, Transport transport, Prompt prompt) {
        return ask(
                AnthropicChatModel.builder()
                        .httpClientBuilder(new LangChainHttp(transport))
                        .baseUrl(settings.url().toString().replaceFirst("/v1$", "") + "/v1/")
                        .apiKey(((Login.Key) settings.login()).value())
                        .modelName(settings.model())
                        .maxTokens(settings.maxTokens().orElse(ANTHROPIC_TOKENS))
                        .maxRetries(0)
                        .build(),
                prompt);
    }

    static String openAi(ModelSettings settings, Transport transport, Prompt prompt) {
        OpenAiChatModel.OpenAiChatModelBuilder model = OpenAiChatModel.builder()
                .httpClientBuilder(new LangChainHttp(transport))
                .baseUrl(settings.url().toString())
                .modelName(settings.model())
                .maxRetries(0);
        if (settings.login() instanceof Login.Key key) {
            model.apiKey(key.value());
        }
        // OpenAI's reasoning models refuse the older field, and many compatible servers know only that one.
        boolean isOpenAis = settings.url().getHost().matches("(?i).*\\.(openai|azure)\\.com");
        settings.maxTokens().ifPresent(isOpenAis ? model::maxCompletionTokens : model::maxTokens);
        return ask(model.build(), prompt);
    }

    private static String ask(ChatModel model, Prompt prompt) {
        List<ChatMessage> messages = new ArrayList<>();
        if (!prompt.system().isBlank()) {
            messages.add(SystemMessage.from(prompt.system()));
        }
        for (Turn turn : prompt.turns()) {
            messages.add(turn.role() == Turn.Role.USER ? UserMessage.from(turn.text()) : AiMessage.from(turn.text()));
        }
        return Objects.requireNonNullElse(model.chat(messages).aiMessage().text(), "");
    }
}
