package rekal.engine.setup;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Whether one hook calls rekal.
 *
 * @param file the file that holds the call, or would
 * @param lineToAdd set when rekal may not change that file, and a person has to
 */
public record HookState(
        Hook hook, boolean installed, Path file, @Nullable String lineToAdd) {}
