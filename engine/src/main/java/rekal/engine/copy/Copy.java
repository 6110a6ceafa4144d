package rekal.engine.copy;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.nio.file.Path;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The copy of one clone's conversations, in the user's data folder.
 *
 * @param repository where that clone was last seen; null if the copy is too damaged to tell
 * @param gone whether the clone is no longer there
 * @param damaged whether a part of the copy cannot be read
 */
@API(status = INTERNAL)
public record Copy(String id, Path folder, @Nullable Path repository, int sessions, boolean gone, boolean damaged) {}
