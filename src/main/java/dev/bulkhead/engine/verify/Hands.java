package dev.bulkhead.engine.verify;

import dev.bulkhead.plugin.Mender;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What one unit of work holds at the two ends. */
final class Hands implements AutoCloseable {

    private final Hand source = new Hand();
    private final Hand target = new Hand();
    private final Executor second;
    private volatile @Nullable Mender mender;

    /** @param second lends the thread on which the target is asked while the worker asks the source */
    Hands(Executor second) {
        this.second = second;
    }

    Hand source() {
        return source;
    }

    Hand target() {
        return target;
    }

    Mender hold(Mender opened) {
        mender = opened;
        return opened;
    }

    /** Works at both ends at once. The first failure ends the other's work, and is thrown when both are over. */
    void both(Runnable atSource, Runnable atTarget) {
        AtomicReference<@Nullable Throwable> first = new AtomicReference<>();
        CompletableFuture<Void> other = CompletableFuture.runAsync(() -> guarded(atTarget, source, first), second);
        guarded(atSource, target, first);
        other.join();
        if (first.get() instanceof RuntimeException failure) {
            throw failure;
        }
        if (first.get() instanceof Error fatal) {
            throw fatal;
        }
    }

    private static void guarded(Runnable work, Hand other, AtomicReference<@Nullable Throwable> first) {
        try {
            work.run();
        } catch (RuntimeException | Error failure) {
            if (first.compareAndSet(null, failure)) {
                other.cancel();
            }
        }
    }

    /** Any thread may call it. */
    void cancel() {
        source.cancel();
        target.cancel();
        Optional.ofNullable(mender).ifPresent(Mender::cancel);
    }

    @Override
    public void close() {
        source.close();
        target.close();
    }
}
