package rekal.engine.share;

import java.nio.file.Path;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.policy.PolicyStatus;

/** Keeps everything at home while a team's policy that does not hold here may want it elsewhere, or less of it shared. */
final class PolicyHold {
    private PolicyHold() {}

    static boolean isOn(Repository repository) {
        return PolicyStatus.hold(repository).isPresent();
    }

    /** Throws while nothing may be shared. */
    static void check(Repository repository) {
        PolicyStatus.hold(repository).ifPresent(reason -> {
            throw new RekalException(reason);
        });
    }

    /** For the worker, which has no terminal. git's hook prints this at the user's next commit or push. */
    static void leaveWord(Repository repository) {
        Path note = Store.of(repository).shareHold();
        PolicyStatus.hold(repository)
                .ifPresentOrElse(reason -> SafeFiles.replaceCache(note, reason + "\n"), () -> SafeFiles.delete(note));
    }
}
