package rekal.engine.copy;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The copy of one clone's conversations, in the user's data folder.
 *
 * @param repository where that clone was last seen; null if the copy is too damaged to tell
 * @param gone whether the clone is no longer there
 * @param damaged whether a part of the copy cannot be read
 */
public record Copy(String id, Path folder, @Nullable Path repository, int sessions, boolean gone, boolean damaged) {}
