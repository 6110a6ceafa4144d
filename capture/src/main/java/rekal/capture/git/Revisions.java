package rekal.capture.git;

import java.util.List;
import java.util.Optional;
import rekal.capture.RekalException;

/** Reads the names that users give commits. */
public record Revisions(Repository repository) {
    private static final int SHORT_HASH = 7;

    public static String shorten(String sha) {
        return sha.substring(0, Math.min(sha.length(), SHORT_HASH));
    }

    /** The full hash, if it names a commit. */
    public Optional<String> commit(String revision) {
        return Optional.ofNullable(repository.resolve(List.of(revision)).get(revision));
    }

    public String requireCommit(String revision) {
        return commit(revision)
                .orElseThrow(() -> new RekalException("'" + revision + "' is not a commit of this repository."));
    }

    /** For a word that may name either. A few digits are more likely the start of a session's id. */
    public Optional<String> commitRatherThanSession(String word) {
        return word.length() < SHORT_HASH && word.matches("\\p{XDigit}+") ? Optional.empty() : commit(word);
    }
}
