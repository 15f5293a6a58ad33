package dev.bulkhead.assist.provider;

import dev.bulkhead.assist.provider.ModelException.Kind;
import dev.bulkhead.model.ErrorChain;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** A model behind a provider's API. This is the only layer that tries again. */
final class RemoteModel implements LanguageModel {
    private static final int TRIES = 4;
    private static final long FIRST_PAUSE_MILLIS = 1000;
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
    private static final int MAX_CHARACTERS = 4_000_000;
    private static final String THOUGHTS_END = "</think>";

    interface Sleeper {
        void sleep(Duration pause) throws InterruptedException;
    }

    private final ModelSettings settings;
    private final Consumer<String> notices;
    private final Sleeper sleeper;

    RemoteModel(ModelSettings settings, Consumer<String> notices) {
        this(settings, notices, pause -> Thread.sleep(pause.toMillis()));
    }

    RemoteModel(ModelSettings settings, Consumer<String> notices, Sleeper sleeper) {
        this.settings = settings;
        this.notices = notices;
        this.sleeper = sleeper;
    }

    @Override
    public String answer(Prompt prompt) throws ModelException {
        Prompt sent = sendable(prompt);
        Transport transport = new Transport(settings);
        for (int tries = 1; ; tries++) {
            try {
                return withoutThoughts(call(transport, sent));
            } catch (RuntimeException e) {
                pauseOrGiveUp(setback(e), tries);
            }
        }
    }

    /** Providers refuse a blank turn, and some refuse two in a row from one side. */
    private static Prompt sendable(Prompt prompt) throws ModelException {
        long size = prompt.system().length()
                + prompt.turns().stream()
                        .mapToLong(turn -> turn.text().length())
                        .sum();
        if (size > MAX_CHARACTERS) {
            throw new ModelException(
                    Kind.PROMPT_TOO_LONG,
                    "The prompt has more than 4,000,000 characters.",
                    "Ask for less, or start a new conversation.");
        }
        List<Turn> turns = new ArrayList<>();
        for (Turn turn : prompt.turns()) {
            int last = turns.size() - 1;
            if (turn.text().isBlank()) {
                continue;
            }
            if (last >= 0 && turns.get(last).role() == turn.role()) {
                turns.set(last, new Turn(turn.role(), turns.get(last).text() + "\n\n" + turn.text()));
            } else {
                turns.add(turn);
            }
        }
        if (turns.isEmpty() || turns.get(turns.size() - 1).role() != Turn.Role.USER) {
            throw new ModelException(Kind.REJECTED, "The request is empty.", "Say what you want.");
        }
        return new Prompt(prompt.system(), turns);
    }

    private String call(Transport transport, Prompt prompt) {
        if (Thread.currentThread().isInterrupted()) {
            throw Setback.interrupted();
        }
        return switch (settings.provider()) {
            case ANTHROPIC -> LangChainCalls.anthropic(settings, transport, prompt);
            case OPENAI -> LangChainCalls.openAi(settings, transport, prompt);
            case BEDROCK -> BedrockCalls.converse(settings, transport, prompt);
        };
    }

    /** Local servers may leave a model's reasoning before its answer, with drafts that it has discarded. */
    private String withoutThoughts(String text) throws ModelException {
        String answer = text;
        if (text.stripLeading().startsWith("<think>")) {
            int end = text.indexOf(THOUGHTS_END);
            answer = end < 0 ? "" : text.substring(end + THOUGHTS_END.length()).stripLeading();
        }
        if (answer.isBlank()) {
            throw new ModelException(
                    Kind.EMPTY,
                    settings.name() + " gave an empty answer.",
                    "Word the request differently, or choose another model with " + ModelVariables.MODEL + ".");
        }
        return answer;
    }

    /** A library may wrap what the transport threw. What it throws by itself is about a reply that it cannot read. */
    private Setback setback(RuntimeException thrown) {
        if (Thread.currentThread().isInterrupted()) {
            return Setback.interrupted();
        }
        return ErrorChain.find(thrown, Setback.class).orElseGet(() -> Setback.malformed(settings));
    }

    private void pauseOrGiveUp(Setback setback, int tries) throws ModelException {
        ModelException failure = setback.failure;
        if (!setback.mayPass) {
            throw failure;
        }
        long backOff = FIRST_PAUSE_MILLIS << (tries - 1);
        Duration pause = setback.pause.orElseGet(
                () -> Duration.ofMillis(backOff - ThreadLocalRandom.current().nextLong(backOff / 4)));
        if (pause.compareTo(LONGEST_PAUSE) > 0) {
            throw new ModelException(
                    failure.kind(), failure.problem(), "Try again in " + words(pause) + ", as it asks.");
        } else if (tries == TRIES) {
            throw new ModelException(
                    failure.kind(), failure.problem() + " That was the last of " + TRIES + " tries.", failure.remedy());
        }
        notices.accept(failure.problem() + " Trying again in " + words(pause) + ".");
        try {
            sleeper.sleep(pause);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Setback.interrupted().failure;
        }
    }

    static String words(Duration span) {
        return span.toSeconds() == 0
                ? span.toMillis() + " ms"
                : span.plusMillis(500).toSeconds() + " s";
    }
}
