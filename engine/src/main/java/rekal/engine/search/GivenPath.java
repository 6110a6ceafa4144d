package rekal.engine.search;

import java.nio.file.Files;
import java.nio.file.Path;
import rekal.capture.Environment;
import rekal.capture.git.Repository;

/** Reads a path or glob that a user typed in some folder. */
public final class GivenPath {
    private GivenPath() {}

    /** It starts at the caller's folder if it names something there, else at the root. */
    public static String fromRoot(Repository repository, String given) {
        Path root = repository.workTree();
        Environment environment = repository.environment();
        String fixed = given.replaceFirst("[^/]*[*?{].*", "");
        if (root == null
                || fixed.isEmpty()
                || !(given.startsWith("/")
                        || given.startsWith("./")
                        || given.startsWith("../")
                        || Files.exists(environment.resolve(fixed)))) {
            return given;
        }
        Path path = environment.resolve(given);
        return path.startsWith(root) ? root.relativize(path).toString() : given;
    }
}
