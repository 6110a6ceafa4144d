package rekal.capture.git;

import java.time.Instant;
import java.util.List;

/**
 * A local or a remote branch.
 *
 * @param name without its remote's
 * @param time when its tip was committed
 * @param isDefault whether a remote's HEAD points to it
 */
public record Branch(String name, String tip, Instant time, boolean isDefault) {
    /** The local ones first. */
    public static List<Branch> allOf(Repository repository) {
        String format = "--format=%(objectname) %(committerdate:unix) %(refname) %(symref)";
        return repository.git().run("for-each-ref", format, "refs/heads", "refs/remotes").lines().stream()
                .map(line -> line.strip().split(" ", -1))
                .map(fields -> new Branch(
                        fields[fields.length - 1].replaceFirst("^refs/(?:heads|remotes/[^/]+)/", ""),
                        fields[0],
                        Instant.ofEpochMilli(PatchParser.millis(fields[1])),
                        fields.length > 3))
                .toList();
    }
}
