package rekal.cli.view;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.engine.model.ModelStatus;

/** The JSON of {@code model}. */
public record ModelView(
        @Nullable String model,
        @Nullable String setting,
        @Nullable String note,
        Path cache,
        List<ModelStatus.Known> known) {
    public static ModelView of(ModelStatus status) {
        return new ModelView(status.inUse(), status.setting(), status.note(), status.cache(), status.known());
    }
}
