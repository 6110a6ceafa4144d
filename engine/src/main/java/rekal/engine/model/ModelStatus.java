package rekal.engine.model;

import static org.apiguardian.api.API.Status.STABLE;

import java.nio.file.Path;
import java.util.List;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The model in use, and those that rekal knows.
 *
 * @param setting the value of {@code rekal.model}; null for the default
 * @param inUse null when search has only words to go by
 * @param note why that is not the model that the setting asks for, and what to do
 * @param notices what a download or a switch has to tell
 */
@API(status = STABLE)
public record ModelStatus(
        @Nullable String setting,
        @Nullable String inUse,
        @Nullable String note,
        Path cache,
        List<Known> known,
        List<String> notices) {
    /** A model that rekal can download. */
    public record Known(String name, long bytes, boolean downloaded) {}
}
