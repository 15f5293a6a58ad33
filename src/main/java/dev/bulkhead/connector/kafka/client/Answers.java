package dev.bulkhead.connector.kafka.client;

import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.common.KafkaException;

/** Waits for Kafka's answers. The clients give up by themselves when the brokers are silent. */
public final class Answers {

    private Answers() {}

    /** Throws the client's own error, without the future's wrapper. */
    public static <T> T of(Future<T> call) throws InterruptedException {
        try {
            return call.get();
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof KafkaException known ? known : new KafkaException(failed.getCause());
        }
    }

    /** Empty if the call fails with the expected error, or has no result. */
    public static <T> Optional<T> unless(Class<? extends Exception> expected, Future<T> call)
            throws InterruptedException, ExecutionException {
        try {
            return Optional.ofNullable(call.get());
        } catch (ExecutionException failed) {
            if (expected.isInstance(failed.getCause())) {
                return Optional.empty();
            }
            throw failed;
        }
    }
}
