package rekal.cli.view;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.engine.snapshot.Frozen;

/** A snapshot. */
public record SnapshotView(
        String id,
        @Nullable String ts,
        String message,
        int files,
        String worktree,
        @Nullable String head) {
    public static SnapshotView of(Frozen frozen) {
        return new SnapshotView(
                frozen.id(),
                JsonTimes.of(frozen.time()),
                frozen.message(),
                frozen.files(),
                frozen.workTree(),
                frozen.head());
    }

    public static List<SnapshotView> of(List<Frozen> snapshots) {
        return snapshots.stream().map(SnapshotView::of).toList();
    }
}
