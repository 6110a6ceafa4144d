package rekal.engine.setup;

import static org.apiguardian.api.API.Status.STABLE;

import java.nio.file.Path;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * Whether rekal hears what one hook would tell it.
 *
 * @param file the file that holds the call, or would
 * @param lineToAdd set when rekal may not change that file, and a person has to
 * @param hidden whether rekal made the file in the work tree, and has git ignore it
 */
@API(status = STABLE)
public record HookState(
        Hook hook, boolean installed, Path file, @Nullable String lineToAdd, boolean hidden) {}
