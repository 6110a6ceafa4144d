package rekal.search;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import org.apache.lucene.util.IOSupplier;
import org.apache.lucene.util.IOUtils;
import rekal.capture.RekalException;

/** A part of a search that a spare core may take. If none has by the time that it is needed, the searching thread does it. */
final class Subtask<T> {
    private final FutureTask<T> task;

    Subtask(IOSupplier<T> work) {
        task = new FutureTask<>(work::get);
    }

    /** Offers it to the other cores. */
    Subtask<T> fork() {
        ForkJoinPool.commonPool().execute(task);
        return this;
    }

    /** Does it on this thread, unless another has begun. A failure is kept for {@link #join}. */
    void run() {
        task.run();
    }

    T join() throws IOException {
        try {
            run();
            return task.get();
        } catch (ExecutionException failure) {
            throw IOUtils.rethrowAlways(failure.getCause());
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
            throw new RekalException("the search was interrupted.", interruption);
        }
    }

    /** The results in order. This thread waits only once nothing is left to begin. */
    static <T> List<T> joinAll(List<Subtask<T>> subtasks) throws IOException {
        subtasks.forEach(Subtask::run);
        List<T> results = new ArrayList<>();
        for (Subtask<T> subtask : subtasks) {
            results.add(subtask.join());
        }
        return results;
    }
}
