package rekal.capture.ledger;

import static org.apiguardian.api.API.Status.STABLE;

import java.time.Instant;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger knows of a session, apart from its words.
 *
 * @param number its place among all sessions, from 0 in the order of capture
 * @param branches every branch that it worked on
 *
 * @param files the files that its edits changed
 */
@API(status = STABLE)
public record StoredSession(
        String id,
        int number,
        String source,
        String nativeId,
        @Nullable String parentId,
        String actor,
        @Nullable String author,
        @Nullable String branch,
        String title,
        Instant startedAt,
        Instant endedAt,
        Instant capturedAt,
        int turnCount,
        int toolCallCount,
        List<String> branches,
        List<String> files) {
    /** This session, credited with the files of its subagents. */
    public StoredSession including(List<StoredSession> subagents) {
        SortedSet<String> changed = new TreeSet<>(files);
        subagents.forEach(member -> changed.addAll(member.files));
        return withFiles(List.copyOf(changed));
    }

    public StoredSession withFiles(List<String> others) {
        return new StoredSession(
                id,
                number,
                source,
                nativeId,
                parentId,
                actor,
                author,
                branch,
                title,
                startedAt,
                endedAt,
                capturedAt,
                turnCount,
                toolCallCount,
                branches,
                others);
    }
    /** The form of the id that output shows. */
    public String shortId() {
        return Ulid.shorten(id);
    }
}
