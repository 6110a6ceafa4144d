package rekal.capture.git;

import org.jspecify.annotations.Nullable;

/**
 * A file that a commit changed.
 *
 * @param type git's letter
 * @param oldPath the name before a rename
 */
public record FileChange(String type, String path, @Nullable String oldPath) {}
