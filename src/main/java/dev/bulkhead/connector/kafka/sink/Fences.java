package dev.bulkhead.connector.kafka.sink;

import dev.bulkhead.connector.kafka.client.Answers;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.FenceProducersOptions;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionState;

/**
 * Ends the transactions of transactional ids, and keeps their producers from beginning others. The brokers confirm that only
 * once every partition of the transaction has heard of it. One without a leader does not, and must not stop the job.
 *
 * @param patience also goes to the brokers as a transaction's timeout, so it has to be one that they allow
 */
record Fences(Admin admin, Duration patience) {
    private static final long LOOK_MILLIS = 1000;

    /** Completes when the id may be used again. */
    CompletableFuture<Void> raise(String id) {
        return admin.fenceProducers(List.of(id), new FenceProducersOptions().timeoutMs((int) patience.toMillis()))
                .all()
                .toCompletionStage()
                .toCompletableFuture();
    }

    /** Whether its transaction is committed or aborted, although some partition may not know yet. */
    CompletableFuture<Boolean> isDecided(String id) {
        return describe(id).thenApply(found -> found.state() != TransactionState.ONGOING);
    }

    /** Returns once no producer that has one of these ids can write, wherever it runs. */
    void shutOut(List<String> ids) throws InterruptedException {
        List<CompletableFuture<Void>> calls = ids.stream().map(this::raise).toList();
        for (int at = 0; at < ids.size(); at++) {
            await(ids.get(at), calls.get(at));
        }
    }

    /** The brokers fence a producer before they abort its transaction. One that is committing is fenced only afterwards. */
    private void await(String id, Future<Void> call) throws InterruptedException {
        while (!succeedsSoon(call)) {
            boolean failed = call.isDone();
            // An id that was registered and never used is not found.
            Optional<TransactionDescription> found =
                    Answers.of(describe(id).handle((told, error) -> Optional.ofNullable(told)));
            TransactionState state = found.map(TransactionDescription::state).orElse(TransactionState.UNKNOWN);
            if (state == TransactionState.PREPARE_ABORT) {
                return;
            } else if (failed && state == TransactionState.PREPARE_COMMIT) {
                throw new Refusal(
                        Scope.SHARED,
                        "a commit of the job's last try still waits for the partitions "
                                + found.orElseThrow().topicPartitions(),
                        "Bring their brokers back, or delete their topics");
            } else if (failed) {
                Answers.of(call);
            }
        }
    }

    private static boolean succeedsSoon(Future<Void> call) throws InterruptedException {
        try {
            call.get(LOOK_MILLIS, TimeUnit.MILLISECONDS);
            return true;
        } catch (ExecutionException | TimeoutException notYet) {
            return false;
        }
    }

    private CompletableFuture<TransactionDescription> describe(String id) {
        return admin.describeTransactions(List.of(id))
                .description(id)
                .toCompletionStage()
                .toCompletableFuture();
    }
}
