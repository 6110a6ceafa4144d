package rekal.engine.notes;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;

/**
 * A setting that spends the user's tokens, and so counts only if the user made it.
 *
 * @param file null for one from the environment
 */
record OwnSetting(String value, @Nullable Path file) {
    private static final String FILE = "file:";

    /** Throws if it came with the repository. */
    static Optional<OwnSetting> of(Repository repository, String key) {
        List<String> fields = repository
                .git()
                .run("config", "-z", "--show-origin", "--get", key)
                .fields();
        if (fields.size() < 2 || fields.get(1).isBlank()) {
            return Optional.empty();
        }
        Path file = fields.getFirst().startsWith(FILE)
                ? repository
                        .root()
                        .resolve(fields.getFirst().substring(FILE.length()))
                        .normalize()
                : null;
        if (file != null && cameWithAClone(repository, file)) {
            throw new RekalException(key + " is set in " + file
                    + ", which comes with the repository, so it does not count. Set your own with 'git config'.");
        }
        return Optional.of(new OwnSetting(fields.get(1), file));
    }

    /** Git's configuration may include a file of a work tree, also through a link. Only one that git lists as untracked is the user's own. */
    static boolean cameWithAClone(Repository repository, Path origin) {
        try {
            Path file = origin.toRealPath();
            return !file.startsWith(repository.commonDir().toRealPath())
                    && repository.workTrees().stream()
                            .filter(file::startsWith)
                            .max(Comparator.comparingInt(Path::getNameCount))
                            .filter(root -> repository
                                    .in(root)
                                    .git()
                                    .run("--literal-pathspecs", "ls-files", "--others", "--", file.toString())
                                    .lines()
                                    .isEmpty())
                            .isPresent();
        } catch (IOException cause) {
            throw RekalException.cannot("tell whether " + origin + " came with the repository", cause);
        }
    }
}
