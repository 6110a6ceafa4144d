package rekal.engine.log;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.History;
import rekal.capture.ledger.Checkpoint;
import rekal.index.link.LinkedCommit;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.Filters;
import rekal.search.Provenance;
import rekal.search.SessionFilter;
import rekal.search.query.PathPattern;

/**
 * A search's filters, applied to commits. The file and the times are the commit's own; the others are about its sessions.
 *
 * @param sessions the ids of those that pass, by their numbers; null if no filter is about sessions
 * @param commits null for any
 */
record LogFilter(
        Filters filters,
        @Nullable Map<Integer, String> sessions,
        @Nullable Set<String> commits,
        Predicate<String> file) {
    static LogFilter of(Filters filters, IndexSnapshot snapshot, Provenance provenance) throws IOException {
        Filters onSessions = new Filters(
                null,
                null,
                filters.author(),
                filters.actor(),
                filters.source(),
                filters.branch(),
                filters.role(),
                null,
                null,
                filters.state());
        Map<Integer, String> sessions = null;
        if (!onSessions.equals(Filters.NONE)) {
            sessions = new HashMap<>();
            for (int number : new SessionFilter(snapshot, provenance).passing(onSessions)) {
                sessions.put(number, snapshot.session(number).id());
            }
        }
        return new LogFilter(
                filters,
                sessions,
                filters.commit() == null
                        ? null
                        : Set.copyOf(new History(provenance.repository()).withMerged(filters.commit())),
                new PathPattern(requireNonNullElse(filters.file(), "")));
    }

    boolean hasTimes() {
        return filters.since() != null || filters.until() != null;
    }

    boolean accepts(LinkedCommit commit) {
        return isAsked(commit.sha(), Instant.ofEpochMilli(commit.committed()), commit)
                && (sessions == null || hasAMaker(commit, sessions));
    }

    /** {@code linked} is null if no session made the commit. */
    boolean accepts(Checkpoint checkpoint, Instant committed, @Nullable LinkedCommit linked) {
        return isAsked(checkpoint.sha(), committed, linked)
                && (sessions == null
                        || (linked != null && hasAMaker(linked, sessions))
                        || checkpoint.sessions().stream()
                                .map(Checkpoint.Part::sessionId)
                                .anyMatch(sessions::containsValue));
    }

    private boolean isAsked(String commit, Instant committed, @Nullable LinkedCommit linked) {
        return (commits == null || commits.contains(commit))
                && filters.includes(committed)
                && (filters.file() == null
                        || (linked != null && linked.files().stream().anyMatch(file)));
    }

    private static boolean hasAMaker(LinkedCommit commit, Map<Integer, String> sessions) {
        return commit.links().stream()
                .anyMatch(link -> sessions.containsKey(link.family()) || sessions.containsKey(link.member()));
    }
}
