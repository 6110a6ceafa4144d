package rekal.engine.policy;

import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.policy.Acceptance;
import rekal.capture.policy.PolicyFile;
import rekal.capture.policy.PolicyState;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.capture.store.UserState;

/** Records a user's yes to a policy. */
public record PolicyConsent(Repository repository) {
    /** Takes the state that the user was shown, since the main branch may have moved meanwhile. A repeated yes changes nothing. */
    public void accept(PolicyState shown) {
        PolicyFile file = shown.file();
        if (file == null) {
            return;
        }
        if (shown.isRefused()) {
            throw new RekalException(file.label() + " cannot be accepted: " + String.join(" ", file.faults()));
        }
        Acceptance earlier = shown.acceptance();
        if (earlier != null && earlier.policy().equals(file.policy())) {
            return;
        }
        // The earlier file stays, since a copy of this clone may still go by it.
        Acceptance acceptance = Acceptance.of(file.policy());
        UserState.writePrivately(
                new UserState(repository.environment().home())
                        .privateFolder(Acceptance.FOLDER)
                        .resolve(acceptance.id()),
                acceptance.text());
        // The ids of others stay too. One clone may be used from two home folders, such as a container's and its
        // host's.
        String replaced = "^" + (earlier == null ? acceptance : earlier).id();
        repository.git().require("config", "--local", "--replace-all", Acceptance.KEY, acceptance.setting(), replaced);
        SafeFiles.delete(Store.of(repository).shareHold());
    }
}
