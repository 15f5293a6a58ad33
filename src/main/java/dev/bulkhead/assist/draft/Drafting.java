package dev.bulkhead.assist.draft;

import dev.bulkhead.assist.privacy.DraftGuard;
import dev.bulkhead.assist.privacy.Redactor;
import dev.bulkhead.assist.provider.LanguageModel;
import dev.bulkhead.assist.provider.ModelException;
import dev.bulkhead.assist.provider.Turn;
import dev.bulkhead.engine.errand.Prediction;
import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.read.OptionCatalog;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One conversation about a job file. It saves and runs nothing. One thread at a time uses it. */
public final class Drafting {

    public static final int CORRECTIONS = 3;

    /** For a request, and for a job file that is opened. */
    public static final int MAX_CHARACTERS = 64_000;

    /** Older turns are no longer sent. The latest draft holds what came of them. */
    private static final int MAX_RECALLED = 3 * MAX_CHARACTERS;

    private final LanguageModel gate;
    private final Redactor redactor;
    private final DraftGuard guard;
    private final Inspector inspector;
    private final Scout scout;
    private final Rulebook rules;
    private final List<Turn> turns = new ArrayList<>();
    private List<String> facts = List.of();
    private Optional<Outcome> draft = Optional.empty();
    private Optional<Outcome.Invalid> uncorrected = Optional.empty();

    /** {@code gate} is a {@link dev.bulkhead.assist.privacy.Gate} with the same redactor. */
    public Drafting(
            LanguageModel gate, Redactor redactor, Connectors connectors, Consent consent, JobListener listener) {
        this.gate = gate;
        this.redactor = redactor;
        guard = new DraftGuard(redactor, connectors);
        inspector = new Inspector(redactor, guard, connectors);
        scout = new Scout(inspector, consent, listener);
        rules = new Rulebook(OptionCatalog.of(connectors));
    }

    /**
     * Asks, and has the answer corrected. If the model fails, the turns and the draft stay as they were.
     *
     * @throws IllegalArgumentException if the text is too long, or holds too many secrets
     */
    public Outcome say(String typed) throws ModelException {
        uncorrected = Optional.empty();
        String request = redactor.redact(limited("A request", typed));
        guard.given(request);
        scout.visit(request);
        List<Turn> exchange = recalled();
        exchange.add(Turn.user(request));
        int corrections = 0;
        boolean visited = false;
        while (true) {
            String answer = redactor.conceal(gate.answer(Briefing.prompt(rules, facts, scout.names(), exchange)));
            exchange.add(Turn.model(answer));
            Inspector.Finding finding = inspector.inspect(Reply.of(answer));
            if (!(finding.outcome() instanceof Outcome.Question)) {
                uncorrected = Optional.empty();
            }
            if (!visited
                    && finding.outcome() instanceof Outcome.Valid valid
                    && finding.reachable().isPresent()) {
                visited = true;
                if (scout.visit(valid, finding.reachable().get(), request)) {
                    exchange.add(Turn.user(Briefing.NAMES_CAME));
                    continue;
                }
            }
            Review review = review(finding);
            if (review.forModel().isEmpty() || corrections++ == CORRECTIONS) {
                turns.addAll(List.of(Turn.user(request), Turn.model(answer)));
                keep(review.outcome());
                return review.outcome();
            }
            uncorrected = Optional.of((Outcome.Invalid) review.outcome());
            exchange.add(Turn.user(Briefing.correction(review.forModel())));
        }
    }

    /** The file whose correction the latest {@link #say} asked for, if it then got a failure or no file. */
    public Optional<Outcome.Invalid> uncorrected() {
        return uncorrected;
    }

    private record Review(Outcome outcome, List<Mistake> forModel) {}

    private Review review(Inspector.Finding finding) {
        if (!(finding.outcome() instanceof Outcome.Valid valid)) {
            return new Review(
                    finding.outcome(),
                    finding.outcome() instanceof Outcome.Invalid invalid ? invalid.mistakes() : List.of());
        }
        Optional<Prediction> prediction = finding.reachable().flatMap(job -> scout.predict(valid, job));
        List<TableFailure> faults = prediction.map(Scout::faultsOfFile).orElse(List.of());
        if (faults.isEmpty()) {
            return new Review(prediction.map(valid::predicted).orElse(valid), List.of());
        }
        return new Review(
                new Outcome.Invalid(
                        valid.yaml(),
                        valid.remark(),
                        faults.stream().map(Scout::forUser).toList()),
                scout.mayTell(valid) ? faults.stream().map(Scout::forModel).toList() : List.of());
    }

    /** Replaces what the model is to remember. An address in a fact counts as given. */
    public void facts(List<String> remembered) {
        facts = remembered.stream().map(redactor::redact).toList();
        facts.forEach(guard::given);
    }

    /** Makes a job file of the user's the draft, without its comments and secrets. */
    public void open(String jobFile) {
        keep(inspector.inspect(adopt(limited("A job file to edit", jobFile))).outcome());
    }

    private Reply adopt(String jobFile) {
        String yaml = redactor.redactJob(jobFile);
        guard.givenJob(yaml);
        turns.add(Turn.user(Briefing.OPENED + Reply.fenced(yaml)));
        return new Reply(Optional.of(yaml), true, "");
    }

    public Redactor redactor() {
        return redactor;
    }

    /** The user's words and the model's final answers, redacted. They hold no names that were read, and no corrections. */
    public List<Turn> turns() {
        return List.copyOf(turns);
    }

    /** Goes on from the {@link #turns} of an earlier conversation. Their draft is validated again, without connecting. */
    public void restore(List<Turn> earlier) {
        Optional<Reply> latest = Optional.empty();
        for (Turn turn : earlier) {
            Reply reply = Reply.of(turn.text());
            if (turn.role() == Turn.Role.MODEL) {
                turns.add(turn);
                latest = reply.yaml().isPresent() ? Optional.of(reply) : latest;
            } else if (turn.text().startsWith(Briefing.OPENED) && reply.yaml().isPresent()) {
                latest = Optional.of(adopt(reply.yaml().get()));
            } else {
                String request = redactor.redact(turn.text());
                guard.given(request);
                turns.add(Turn.user(request));
            }
        }
        latest.ifPresent(reply -> keep(inspector.inspect(reply).outcome()));
    }

    /** The latest job file, valid or not. */
    public Optional<Outcome> draft() {
        return draft;
    }

    /**
     * The latest draft with its real secrets. Show its warnings before anything connects with it.
     *
     * @throws InvalidJobException if there is no valid one, or it needs a variable that is not set
     */
    public Job job(String defaultName) {
        if (draft.orElse(null) instanceof Outcome.Valid valid) {
            return inspector.job(valid.yaml(), defaultName);
        }
        throw new InvalidJobException(
                draft.orElse(null) instanceof Outcome.Invalid invalid
                        ? invalid.mistakes()
                        : List.of(new Mistake(Origin.NOWHERE, "there is no job file yet; say what to copy")));
    }

    private void keep(Outcome outcome) {
        if (!(outcome instanceof Outcome.Question)) {
            draft = Optional.of(outcome);
        }
    }

    /** The latest turns that fit, beginning with one of the user's. */
    private List<Turn> recalled() {
        int first = turns.size();
        int size = 0;
        for (int at = turns.size() - 1; at >= 0 && size + turns.get(at).text().length() <= MAX_RECALLED; at--) {
            size += turns.get(at).text().length();
            first = turns.get(at).role() == Turn.Role.USER ? at : first;
        }
        return new ArrayList<>(turns.subList(first, turns.size()));
    }

    private static String limited(String what, String text) {
        if (text.length() > MAX_CHARACTERS) {
            throw new IllegalArgumentException(what + " may have at most " + MAX_CHARACTERS + " characters");
        }
        return text;
    }
}
