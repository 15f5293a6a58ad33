package dev.bulkhead.engine.orders;

import dev.bulkhead.engine.cluster.Mail;
import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.cluster.Worker;
import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.job.Secrets;
import dev.bulkhead.model.Daemon;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Carries one term's questions to its workers, and their answers back. Any thread may call it. */
final class Switchboard {

    private static final Duration GLANCE = Duration.ofMillis(5);

    /** It has a thread of its own, and may wait. */
    interface Answerer<Q, A> {
        A answer(Q asked) throws Control.Unable, InterruptedException;
    }

    private final Term term;
    private final Secrets secrets;
    private final Map<String, Answerer<String, String>> answerers = new ConcurrentHashMap<>();
    private final Map<Long, Map<Worker, Call>> open = new ConcurrentHashMap<>();
    private final AtomicLong numbers = new AtomicLong();
    private final AtomicInteger owed = new AtomicInteger();

    Switchboard(Term term, Secrets secrets) {
        this.term = term;
        this.secrets = secrets;
        term.on(Call.QUESTION, this::take);
        term.on(Call.ANSWER, this::hear);
    }

    <Q, A> void answer(Question<Q, A> question, Answerer<Q, A> answerer) {
        answerers.put(
                question.kind(),
                text -> question.answer().write(answerer.answer(question.asked().read(text))));
    }

    /** Returns the workers' answers in their order. What they have posted before those has been read by then. */
    <Q, A> List<A> ask(List<Worker> workers, Question<Q, A> question, Q asked, Duration patience)
            throws Control.Unable, InterruptedException {
        Call call = new Call(
                numbers.incrementAndGet(), question.kind(), question.asked().write(asked));
        Map<Worker, Call> answers = new ConcurrentHashMap<>();
        open.put(call.number(), answers);
        try {
            for (Worker worker : workers) {
                send(worker, Call.QUESTION, call, this::take);
            }
            await(workers, answers, System.nanoTime() + patience.toNanos());
        } catch (Fault.Shared unsent) {
            throw new WorkersChanged();
        } finally {
            open.remove(call.number());
        }
        List<A> results = new ArrayList<>();
        for (Worker worker : workers) {
            Call answer = Objects.requireNonNull(answers.get(worker));
            switch (answer.kind()) {
                case Call.ANSWERED -> results.add(question.answer().read(answer.text()));
                case Call.CUT_SHORT -> throw new WorkersChanged();
                default -> throw new Control.Unable(answer.text());
            }
        }
        return results;
    }

    /** An answer may come after the term's end, as that of a cut-over does, so it waits while all count as alive. */
    private void await(List<Worker> workers, Map<Worker, Call> answers, long deadline)
            throws Control.Unable, InterruptedException {
        while (answers.size() < workers.size()) {
            if (!term.isSeated()) {
                term.catchUp();
                if (answers.size() < workers.size()) {
                    throw new WorkersChanged();
                }
            } else if (System.nanoTime() - deadline > 0) {
                throw new Control.Unable("No answer has come from the worker "
                        + workers.stream()
                                .filter(worker -> !answers.containsKey(worker))
                                .map(Worker::name)
                                .collect(Collectors.joining(", "))
                        + ", which may still obey. See its output and bulkhead status, and try again.");
            }
            Thread.sleep(GLANCE.toMillis());
        }
    }

    private void send(Worker to, Mail<Call> mail, Call call, BiConsumer<Worker, Call> here) throws Fault.Shared {
        if (to.equals(term.self())) {
            here.accept(to, call);
        } else {
            term.post(to, mail, call);
        }
    }

    private void hear(Worker sender, Call answer) {
        Optional.ofNullable(open.get(answer.number())).ifPresent(answers -> answers.put(sender, answer));
    }

    private void take(Worker asker, Call question) {
        owed.incrementAndGet();
        Daemon.thread("bulkhead-order", () -> {
                    try {
                        send(asker, Call.ANSWER, answerTo(question), this::hear);
                    } catch (Fault.Shared unsent) {
                        // The term ends over it, which the asker notices.
                    } finally {
                        owed.decrementAndGet();
                    }
                })
                .start();
    }

    private Call answerTo(Call question) {
        Answerer<String, String> answerer = answerers.get(question.kind());
        String worker = "The worker " + term.self().name();
        if (answerer == null) {
            return new Call(
                    question.number(),
                    Call.REFUSED,
                    worker + " does not know this order. Run the newer Bulkhead there too.");
        }
        try {
            return new Call(question.number(), Call.ANSWERED, answerer.answer(question.text()));
        } catch (Control.Unable unable) {
            return new Call(question.number(), Call.REFUSED, String.valueOf(unable.getMessage()));
        } catch (WorkersChanged | InterruptedException ended) {
            return new Call(question.number(), Call.CUT_SHORT, "");
        } catch (RuntimeException | Error failure) {
            return new Call(
                    question.number(),
                    Call.REFUSED,
                    worker + " could not obey. "
                            + Judge.unforeseen(failure, secrets).getMessage());
        }
    }

    /** Gives this worker's answers that are under way a while to get out. */
    void awaitAnswers(Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (owed.get() > 0 && System.nanoTime() - deadline < 0) {
            Thread.sleep(GLANCE.toMillis());
        }
    }
}
