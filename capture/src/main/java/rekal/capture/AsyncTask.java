package rekal.capture;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Work on a thread of its own, which keeps no process alive. */
public final class AsyncTask<T> {
    private final CompletableFuture<T> outcome;

    private AsyncTask(Supplier<T> work) {
        IoSteps.Listener listener = IoSteps.listener();
        outcome = CompletableFuture.supplyAsync(
                () -> IoSteps.listening(listener, work), Thread.ofPlatform().daemon()::start);
    }

    public static <T> AsyncTask<T> start(Supplier<T> work) {
        return new AsyncTask<>(work);
    }

    /** Waits for the work, and fails as it did. */
    public T result() {
        try {
            return outcome.join();
        } catch (CompletionException wrapper) {
            throw wrapper.getCause() instanceof RuntimeException failure ? failure : wrapper;
        }
    }

    /** As {@link #result}, but empty if the work takes longer. It then goes on unheard. */
    public Optional<T> resultWithin(Duration patience) {
        return outcome.handle((_, _) -> true)
                        .completeOnTimeout(false, patience.toNanos(), TimeUnit.NANOSECONDS)
                        .join()
                ? Optional.of(result())
                : Optional.empty();
    }
}
