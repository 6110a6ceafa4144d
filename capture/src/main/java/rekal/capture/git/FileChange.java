package rekal.capture.git;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A file that a commit changed.
 *
 * @param type git's letter
 * @param oldPath the name before a rename
 */
@API(status = INTERNAL)
public record FileChange(String type, String path, @Nullable String oldPath) {}
