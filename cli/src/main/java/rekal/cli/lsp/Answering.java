package rekal.cli.lsp;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;

/** Runs the editor's requests a few at a time, and gives up those that it no longer wants. */
final class Answering implements AutoCloseable {
    private static final int AT_ONCE = 3;

    private final ExecutorService threads = Executors.newFixedThreadPool(
            AT_ONCE, Thread.ofPlatform().daemon().name("editor").factory());

    /** Cancelling the result takes the work out of the queue, or interrupts it. */
    <T extends @Nullable Object> CompletableFuture<T> start(Supplier<T> work) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        Future<?> task = threads.submit(() -> {
            try {
                answer.complete(work.get());
            } catch (RuntimeException failure) {
                answer.completeExceptionally(new ResponseErrorException(
                        new ResponseError(ResponseErrorCode.RequestFailed, RekalException.reason(failure), null)));
            }
        });
        CompletableFuture<T> _ = answer.whenComplete((_, _) -> {
            if (answer.isCancelled()) {
                task.cancel(true);
            }
        });
        return answer;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
