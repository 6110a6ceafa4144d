package rekal.cli.view;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.engine.snapshot.ThawResult;

/** The JSON of {@code thaw}. */
public record ThawView(
        String id,
        boolean dryRun,
        List<String> written,
        List<String> deleted,
        List<String> skipped,
        @Nullable String undo,
        @Nullable String resume) {
    public static ThawView of(ThawResult thawed, boolean dryRun) {
        return new ThawView(
                thawed.snapshot().id(),
                dryRun,
                thawed.written(),
                thawed.deleted(),
                thawed.skipped(),
                thawed.undo() == null ? null : thawed.undo().id(),
                thawed.moment() == null ? null : thawed.moment().command());
    }
}
