package rekal.index.vector;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.apache.lucene.util.IOConsumer;
import org.apache.lucene.util.IOUtils;

/**
 * The threads that work a backlog off.
 *
 * @param shouldContinue is asked before each item
 */
public record Crew(int threads, ThreadFactory factory, BooleanSupplier shouldContinue) {
    /** Begins the items in their order. The first failure ends it. */
    <T> void forEach(List<T> items, IOConsumer<T> action) throws IOException {
        if (items.isEmpty()) {
            return;
        }
        AtomicInteger next = new AtomicInteger();
        Callable<Void> work = () -> {
            try {
                for (int at = next.getAndIncrement();
                        at < items.size() && shouldContinue.getAsBoolean();
                        at = next.getAndIncrement()) {
                    action.accept(items.get(at));
                }
                return null;
            } finally {
                next.set(items.size());
            }
        };
        try (ExecutorService pool = Executors.newFixedThreadPool(threads, factory)) {
            for (Future<Void> result : pool.invokeAll(Collections.nCopies(threads, work))) {
                result.get();
            }
        } catch (ExecutionException failure) {
            throw IOUtils.rethrowAlways(failure.getCause());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
