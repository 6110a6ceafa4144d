package rekal.capture.ingest;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import rekal.capture.reader.EventSink;
import rekal.capture.session.Event;

/** Reads a transcript only as far as it takes to tell whether it belongs to the repository. */
final class OwnershipProbe implements EventSink {
    private final Places places;
    private final Instant created;
    private Event.@Nullable Launch first;
    private boolean launchedHere;
    private boolean editsHere;
    private boolean foreign;

    OwnershipProbe(Places places, Instant created) {
        this.places = places;
        this.created = created;
    }

    @Override
    public void accept(Event event) {
        if (event instanceof Event.Launch launch) {
            Places.Relation relation = places.relation(launch.folder(), created);
            launchedHere |= relation == Places.Relation.INSIDE;
            foreign |= first == null && launch.settled() && relation == Places.Relation.ELSEWHERE;
            first = first == null ? launch : first;
        } else if (event instanceof Event.ToolCall call
                && call.use().edit()
                && call.use().path() != null) {
            String path = call.use().path();
            editsHere |= places.relation(path.substring(0, Math.max(0, path.lastIndexOf('/'))), created)
                    == Places.Relation.INSIDE;
        }
    }

    /** A subagent starts wherever its parent's shell happens to be, so its launch folder settles nothing. */
    @Override
    public boolean hasEnough() {
        return editsHere
                || foreign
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

    boolean isForeign() {
        return foreign;
    }
}
