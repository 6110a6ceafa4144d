package rekal.engine.share;

import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.stream.Stream;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.checkpoint.Journal;

/** The pushes and syncs that the hooks, and changes to notes, ask of the worker. For one thread. */
public final class ShareRequests {
    private static final String PUSH = "push";

    /** The pre-push hook runs before the user's push, which may take this long to go through. */
    private static final Duration WINDOW = Duration.ofMinutes(5);

    /** A push to an address moves no tracking ref, so there is one try in any case. */
    private static final Duration FIRST_TRY = Duration.ofSeconds(5);

    private final Repository repository;
    private final Sharing sharing;
    private final Journal journal;
    private final Deque<Instant> tries = new ArrayDeque<>();
    private Map<String, String> tips = Map.of();

    public ShareRequests(Repository repository, Sharing sharing) {
        this.repository = repository;
        this.sharing = sharing;
        journal = new Journal(Store.of(repository));
    }

    /** With {@code rekal.share}, for what has changed since its commits may have been pushed. A push sends nothing of the others. */
    public static void askForAPush(Repository repository) {
        if (repository.settings().share()) {
            SafeFiles.replaceCache(Store.of(repository).shareRequest(PUSH), "");
        }
    }

    /** Whether a push was asked for, and no worker has taken that up yet. */
    public static boolean awaitsAPush(Repository repository) {
        return Files.exists(Store.of(repository).shareRequest(PUSH));
    }

    /** Does what is due. A failure is logged. Returns whether to call again in a moment. */
    public boolean step(Runnable onNewTurns) {
        try {
            if (take(PUSH)) {
                tries.clear();
                Stream.of(FIRST_TRY, WINDOW).map(Instant.now()::plus).forEach(tries::add);
            }
            if (take("sync") && repository.settings().share()) {
                PolicyHold.leaveWord(repository);
                sharing.sync(Progress.NONE).refused().forEach(pack -> journal.log("refused " + pack));
                onNewTurns.run();
            }
            if (!tries.isEmpty()) {
                Map<String, String> before = tips;
                tips = sharing.trackedTips();
                if ((tries.removeIf(Instant.now()::isAfter) || !tips.equals(before))
                        && repository.settings().share()) {
                    PolicyHold.leaveWord(repository);
                    sharing.push(_ -> true, Progress.NONE);
                }
            }
        } catch (RuntimeException failure) {
            journal.log("cannot share: " + RekalException.reason(failure));
        }
        return !tries.isEmpty();
    }

    private boolean take(String action) {
        return Store.of(repository).shareRequest(action).toFile().delete();
    }
}
