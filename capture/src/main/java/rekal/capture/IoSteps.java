package rekal.capture;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * Announces each step that changes the disk, just before it is taken. Nobody listens but tests, which make one step after another
 * fail and then check what is left.
 */
public final class IoSteps {
    /** What is about to happen. */
    public enum Step {
        WRITE,
        SYNC,
        RENAME,
        DELETE
    }

    /** Hears of each step. What it throws, the step has thrown. */
    public interface Listener {
        void before(Step step, Path path) throws IOException;
    }

    private static final ScopedValue<Listener> LISTENER = ScopedValue.newInstance();

    private IoSteps() {}

    public static void before(Step step, Path path) throws IOException {
        listener().before(step, path);
    }

    /** The listener of the calling thread. Work that goes on in another thread must take it along. */
    public static Listener listener() {
        return LISTENER.orElse((_, _) -> {});
    }

    /** Has a listener hear the steps that some work takes. */
    public static <T> T listening(Listener listener, Supplier<T> work) {
        return ScopedValue.where(LISTENER, listener).call(work::get);
    }
}
