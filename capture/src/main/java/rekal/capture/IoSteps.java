package rekal.capture;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.apiguardian.api.API;

/**
 * Announces each step that changes the disk, just before it is taken. Nobody listens but tests, which make one step after another
 * fail and then check what is left.
 */
@API(status = INTERNAL)
public final class IoSteps {
    /** What is about to happen. */
    public enum Step {
        WRITE,
        SYNC,
        RENAME,
        DELETE
    }

    /** Hears the steps of every thread. What it throws, the step has thrown. */
    public interface Listener {
        void before(Step step, Path path) throws IOException;
    }

    private static final List<Listener> LISTENERS = new CopyOnWriteArrayList<>();

    private IoSteps() {}

    public static void before(Step step, Path path) throws IOException {
        for (Listener listener : LISTENERS) {
            listener.before(step, path);
        }
    }

    /** Has a listener hear the steps that are taken while some work runs. */
    public static <T> T listening(Listener listener, Supplier<T> work) {
        LISTENERS.add(listener);
        try {
            return work.get();
        } finally {
            LISTENERS.remove(listener);
        }
    }
}
