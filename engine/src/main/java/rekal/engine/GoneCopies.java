package rekal.engine;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.engine.copy.Copy;
import rekal.engine.copy.CopyWriter;
import rekal.engine.copy.DataFolder;
import rekal.engine.setup.KnownRepositories;

/** The copies in a user's data folder whose clone is no longer where rekal last saw it. */
public record GoneCopies(Environment environment) {
    /** {@code problems} hears of those that cannot be read. */
    public List<Copy> list(Consumer<String> problems) {
        try {
            // A clone that was moved looks gone, until rekal runs in its new place.
            new CopyWriter(Repository.open(environment)).catchUp();
        } catch (RekalException _) {
            // The caller is in no repository.
        }
        return new DataFolder(environment).gone(problems);
    }

    /** Deletes one for good, if {@code approved} agrees. Empty if it does not. */
    public Optional<Copy> delete(String copy, Predicate<Copy> approved) {
        Optional<Copy> deleted = new DataFolder(environment).delete(copy, approved);
        deleted.map(Copy::repository).ifPresent(new KnownRepositories(environment.home())::removeGone);
        return deleted;
    }
}
