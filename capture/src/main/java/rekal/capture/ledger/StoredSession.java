package rekal.capture.ledger;

import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger knows of a session, apart from its words.
 *
 * @param number its place among all sessions, from 0 in the order of capture
 * @param branches every branch that it worked on
 * @param commits the commits that it made or was captured at, oldest first
 * @param files the files that its edits changed
 */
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
        List<Commit> commits,
        List<String> files) {
    /** A commit, with the moment of the conversation at which it was made. */
    public record Commit(String sha, Instant time) {}

    /** The first commit at or after a moment, else the last. */
    public Optional<Commit> commitAfter(Instant moment) {
        return commits.stream()
                .filter(commit -> !commit.time().isBefore(moment))
                .findFirst()
                .or(() -> commits.isEmpty() ? Optional.empty() : Optional.of(commits.getLast()));
    }

    /** This session, credited with the commits and files of its subagents. */
    public StoredSession including(List<StoredSession> subagents) {
        Map<String, Commit> made = new LinkedHashMap<>();
        SortedSet<String> changed = new TreeSet<>();
        Stream.concat(Stream.of(this), subagents.stream()).forEach(member -> {
            member.commits.forEach(commit -> made.putIfAbsent(commit.sha(), commit));
            changed.addAll(member.files);
        });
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
                made.values().stream()
                        .sorted(Comparator.comparing(Commit::time))
                        .toList(),
                List.copyOf(changed));
    }
    /** The form of the id that output shows. */
    public String shortId() {
        return Ulid.shorten(id);
    }
}
