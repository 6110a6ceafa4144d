package rekal.capture.ingest;

import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rekal.capture.reader.EventSink;
import rekal.capture.session.Event;

/** Reads a transcript only as far as it takes to tell whether it belongs to the repository. */
final class OwnershipProbe implements EventSink {
    private final Places places;
    private final Instant created;
    private final boolean thorough;
    private Event.@Nullable Launch first;
    private boolean launchedHere;
    private boolean editsHere;
    private boolean launchedElsewhere;
    private @Nullable Path earlierIn;

    /** The edits before it are another session's. */
    private Instant copiedUntil = Instant.MIN;

    /** Unless it is {@code thorough}, it stops at a launch that has nothing to do with the repository. */
    OwnershipProbe(Places places, Instant created, boolean thorough) {
        this.places = places;
        this.created = created;
        this.thorough = thorough;
    }

    @Override
    public void accept(Event event) {
        if (event instanceof Event.Launch launch) {
            Places.Relation relation = relation(launch.folder(), launch.time());
            launchedHere |= relation == Places.Relation.INSIDE;
            launchedElsewhere |= first == null
                    && (launch.settled() || launch.folder().isEmpty())
                    && relation == Places.Relation.ELSEWHERE;
            first = first == null ? launch : first;
        } else if (event instanceof Event.Origin origin && origin.until().isAfter(copiedUntil)) {
            copiedUntil = origin.until();
        } else if (event instanceof Event.ToolCall call
                && (call.time() == null || !call.time().isBefore(copiedUntil))
                && call.use().edit()
                && call.use().path() != null) {
            String path = call.use().path();
            editsHere |= relation(path.substring(0, Math.max(0, path.lastIndexOf('/'))), call.time())
                    == Places.Relation.INSIDE;
        }
    }

    private Places.Relation relation(String folder, @Nullable Instant recorded) {
        Places.Relation relation = places.relation(folder, recorded, created);
        if (relation == Places.Relation.EARLIER && earlierIn == null) {
            earlierIn = places.workTreeOf(folder).orElse(null);
        }
        return relation;
    }

    /** A subagent starts wherever its parent's shell happens to be, so its launch folder settles nothing. */
    @Override
    public boolean hasEnough() {
        return editsHere
                || isForeign()
                || (earlierIn != null && !thorough)
                || (launchedHere && first != null && !first.session().isSubagent());
    }

    Event.@Nullable Launch first() {
        return first;
    }

    boolean launchedHere() {
        return launchedHere;
    }

    boolean editsHere() {
        return editsHere;
    }

    /** The work tree at whose path it worked before the repository came there. */
    Optional<Path> earlierIn() {
        return Optional.ofNullable(earlierIn);
    }

    /** Whether it stopped at a launch elsewhere. */
    boolean isForeign() {
        return launchedElsewhere && !thorough && !editsHere && !launchedHere;
    }
}
