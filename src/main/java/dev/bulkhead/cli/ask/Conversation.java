package dev.bulkhead.cli.ask;

import dev.bulkhead.assist.draft.Drafting;
import dev.bulkhead.assist.draft.Outcome;
import dev.bulkhead.assist.privacy.Gate;
import dev.bulkhead.assist.privacy.Redactor;
import dev.bulkhead.assist.provider.LanguageModel;
import dev.bulkhead.assist.provider.ModelException;
import dev.bulkhead.assist.talk.Dialogue;
import dev.bulkhead.assist.talk.EditingKeyboard;
import dev.bulkhead.assist.talk.Home;
import dev.bulkhead.assist.talk.Keyboard;
import dev.bulkhead.assist.talk.Message;
import dev.bulkhead.assist.talk.PlainKeyboard;
import dev.bulkhead.assist.talk.Refusal;
import dev.bulkhead.assist.talk.Transcript;
import dev.bulkhead.assist.talk.Verb;
import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Log;
import dev.bulkhead.cli.output.Terminal;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.PluginException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.ParameterException;

/** {@code ask} without a request: takes the user's messages one by one. None that fails ends it. */
final class Conversation {
    private final Call call;
    private final Log log;
    private final Keyboard keyboard;
    private final Dialogue dialogue;
    private final ConversationMemory memory;
    private final Steps steps = new Steps(this::quit);
    private Topic topic;
    private boolean left;

    /** What begins anew with each conversation, so that none sees another's secrets, addresses or consent. */
    private record Topic(Redactor redactor, boolean hasModel, Drafting drafting, ConversationJob job) {}

    private Conversation(Call call, Keyboard keyboard) {
        this.call = call;
        this.keyboard = keyboard;
        log = call.log();
        dialogue = new Dialogue(keyboard, call.terminal()::print);
        boolean records = !call.arguments().hasMatchedOption(AskCommand.NO_HISTORY)
                && !call.arguments().hasMatchedOption(AskCommand.SHOW_PROMPT);
        memory = new ConversationMemory(Home.of(call.environment()), records, log, dialogue::confirm);
        keyboard.onInterrupt(steps::interrupt);
        topic = topic(true);
    }

    /** Returns the exit code. */
    static int hold(Call call) throws IOException {
        Terminal terminal = call.terminal();
        try (Keyboard keyboard = terminal.isInteractive() ? new EditingKeyboard() : new PlainKeyboard(terminal.in())) {
            return new Conversation(call, keyboard).hold();
        }
    }

    private int hold() throws IOException {
        call.cancellation().defer();
        call.cancellation().onRequest(steps::end);
        int opening = guarded(this::begin);
        if (opening != ExitCode.OK) {
            return opening;
        }
        log.note("Say what to copy, and where to. /help lists the commands.");
        int firstFailure = ExitCode.OK;
        while (!left && !steps.isEnding() && !call.terminal().isBroken()) {
            int code = guarded(this::takeMessage);
            firstFailure = firstFailure == ExitCode.OK ? code : firstFailure;
        }
        memory.sayHowToResume();
        if (call.terminal().isInteractive()) {
            return ExitCode.OK;
        }
        if (dialogue.isSilent()) {
            throw call.mistake("Standard input held no message; give a REQUEST, or use a terminal");
        }
        return firstFailure;
    }

    private int begin() throws IOException {
        Optional<Path> edited = Drafts.file(call, AskCommand.EDIT);
        if (call.arguments().hasMatchedOption(AskCommand.RESUME)) {
            if (edited.isPresent()) {
                throw new Refusal("Give either " + AskCommand.RESUME + " or " + AskCommand.EDIT);
            }
            resume(memory.conversation(call.arguments().matchedOptionValue(AskCommand.RESUME, "")), topic);
        } else if (edited.isPresent()) {
            open(edited.get(), topic);
        }
        return ExitCode.OK;
    }

    private int takeMessage() throws IOException {
        keyboard.offer(memory.lines());
        Optional<Message> next = dialogue.next();
        if (next.isEmpty()) {
            left = true;
            return ExitCode.OK;
        }
        // First, so that no new secret is given the name of a placeholder in a fact.
        topic.drafting().facts(memory.facts());
        if (next.get() instanceof Message.Order order) {
            // A fact that is forgotten must not linger in the history.
            if (order.verb() != Verb.REMEMBER && order.verb() != Verb.QUIT) {
                memory.typed(topic.redactor().redact(order.text()));
            }
            return obey(order.verb(), order.operand());
        }
        memory.typed(topic.redactor().redact(next.get().text()));
        return ask(next.get().text());
    }

    private int ask(String request) throws IOException {
        if (!topic.hasModel()) {
            throw new Refusal("There is no model to ask. Set one up as said above, and start again");
        }
        int code = steps.await(unused -> answer(request));
        memory.keep(topic.drafting().turns());
        return code;
    }

    private int answer(String request) {
        try {
            Outcome outcome = Drafts.say(request, topic.drafting(), call);
            DraftView.show(outcome, call.terminal());
            return outcome instanceof Outcome.Invalid ? ExitCode.MISTAKE : ExitCode.OK;
        } catch (Gate.Shown shown) {
            return ExitCode.OK;
        } catch (ModelException failure) {
            log.error(String.valueOf(failure.getMessage()));
            return ExitCode.FAILED;
        }
    }

    private int obey(Verb verb, String operand) throws IOException {
        switch (verb) {
            case SHOW -> {
                return topic.job().show();
            }
            case CHECK -> {
                return topic.job().check();
            }
            case SAVE -> {
                return topic.job().save(operand);
            }
            case RUN -> {
                return topic.job().run();
            }
            case EXPLAIN -> {
                return topic.job().explain();
            }
            case OPEN -> open(ConversationJob.path(operand, call), topic());
            case NEW -> beginAnew();
            case CONVERSATIONS -> memory.listConversations();
            case RESUME -> resume(memory.conversation(operand), topic());
            case DELETE -> {
                // Its next turn would save it again.
                if (memory.delete(operand)) {
                    beginAnew();
                }
            }
            case REMEMBER -> memory.remember(topic.redactor().redact(operand));
            case FACTS -> memory.listFacts();
            case FORGET -> memory.forget(operand);
            case HELP -> {
                call.terminal().print(Verb.help());
                log.note("All else goes to the model. Lines between two lines of \"\"\" are one message.");
            }
            case QUIT -> left = true;
        }
        return ExitCode.OK;
    }

    /** Where there is no model, the advice is not given again. */
    private Topic topic() {
        return topic(topic.hasModel());
    }

    private Topic topic(boolean seeksModel) {
        Redactor redactor = new Redactor(call.environment());
        Optional<LanguageModel> gate = seeksModel ? Drafts.gate(call, redactor) : Optional.empty();
        LanguageModel model = gate.orElse(prompt -> {
            throw new IllegalStateException("there is no model");
        });
        Drafting drafting = Drafts.start(call, model, redactor, dialogue::confirm);
        drafting.facts(memory.facts());
        return new Topic(
                redactor,
                gate.isPresent(),
                drafting,
                new ConversationJob(call, drafting, redactor, steps, dialogue::confirm));
    }

    private void beginAnew() {
        topic = topic();
        memory.switchTo(Optional.empty());
        log.note("This is a new conversation");
    }

    private void open(Path file, Topic fresh) {
        Drafts.open(file, fresh.drafting(), call);
        fresh.job().openedFrom(file);
        topic = fresh;
        memory.switchTo(Optional.empty());
        topic.job().show();
    }

    private void resume(Transcript transcript, Topic fresh) {
        fresh.drafting().restore(transcript.turns());
        topic = fresh;
        memory.switchTo(Optional.of(transcript));
        log.note("Conversation " + transcript.number() + " so far:");
        transcript.requests().forEach(request -> log.note("  > " + Transcript.opening(request)));
        topic.drafting().draft().ifPresent(draft -> DraftView.show(draft, call.terminal()));
    }

    private interface Action {
        int act() throws IOException;
    }

    private int guarded(Action action) {
        try {
            return action.act();
        } catch (InvalidJobException e) {
            log.mistakes("the job file", e.mistakes());
            return ExitCode.MISTAKE;
        } catch (Refusal | ParameterException | IllegalArgumentException e) {
            log.error(topic.redactor().conceal(String.valueOf(e.getMessage())));
            return ExitCode.MISTAKE;
        } catch (IOException | PluginException e) {
            log.error(topic.redactor().conceal(String.valueOf(e.getMessage())));
            return ExitCode.FAILED;
        }
    }

    private void quit() {
        try {
            keyboard.close();
        } catch (IOException gone) {
            // A terminal that has hung up needs no restoring.
        } finally {
            call.cancellation().quit();
        }
    }
}
