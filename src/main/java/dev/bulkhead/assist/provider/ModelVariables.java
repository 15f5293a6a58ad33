package dev.bulkhead.assist.provider;

import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.model.anthropic.AnthropicChatModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads a model's settings from the environment. */
record ModelVariables(Map<String, String> environment) {
    ModelChoice choose(Consumer<String> notices) {
        String key = environment.getOrDefault("ANTHROPIC_API_KEY", "");
        if (key.isBlank()) {
            return new ModelChoice.None("No language model is configured. Set ANTHROPIC_API_KEY.");
        }
        String name = environment.getOrDefault("BULKHEAD_MODEL", "claude-sonnet-4-6");
        return new ModelChoice.Chosen(name, prompt -> {
            List<ChatMessage> messages = new ArrayList<>(List.of(SystemMessage.from(prompt.system())));
            for (Turn turn : prompt.turns()) {
                messages.add(
                        turn.role() == Turn.Role.USER ? UserMessage.from(turn.text()) : AiMessage.from(turn.text()));
            }
            try {
                return AnthropicChatModel.builder()
                        .baseUrl(environment.getOrDefault("ANTHROPIC_BASE_URL", "https://api.anthropic.com") + "/v1/")
                        .apiKey(key)
                        .modelName(name)
                        .maxRetries(0)
                        .build()
                        .chat(messages)
                        .aiMessage()
                        .text();
            } catch (RuntimeException e) {
                throw new ModelException(ModelException.Kind.REJECTED, "Anthropic gave no answer.", "Check the key.");
            }
        });
    }
}
