package rekal.capture;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Work on a thread of its own, which keeps no process alive. */
public final class Meanwhile<T> {
    private final CompletableFuture<T> outcome;

    private Meanwhile(Supplier<T> work) {
        outcome = CompletableFuture.supplyAsync(work, Thread.ofPlatform().daemon()::start);
    }

    public static <T> Meanwhile<T> start(Supplier<T> work) {
        return new Meanwhile<>(work);
    }

    /** Waits for the work, and fails as it did. */
    public T result() {
        try {
            return outcome.join();
        } catch (CompletionException wrapper) {
            throw wrapper.getCause() instanceof RuntimeException failure ? failure : wrapper;
        }
    }
}
