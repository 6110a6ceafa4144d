package rekal.capture.ingest;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import rekal.capture.Meanwhile;
import rekal.capture.git.CommitPoint;
import rekal.capture.git.FileChange;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.Table;
import rekal.capture.ledger.Ulid;

/**
 * Shares the new turns of a capture among its commits. A turn goes to the first commit that is not older than it, else
 * to the last; a commit that gets nothing leaves no row.
 */
final class Checkpoints {
    /** The turns that one commit adds to one session; both null while it has only tool calls. */
    private record Range(@Nullable Integer first, @Nullable Integer last) {}

    private final Repository repository;
    private final List<CommitPoint> commits;
    private final Scrubber scrubber;
    private final @Nullable String email;
    private final Meanwhile<List<FileChange>> firstChanges;
    private final Map<Integer, String> written = new HashMap<>();
    private final Map<String, Integer> commitOfSession = new HashMap<>();
    private final SortedMap<Integer, Map<String, Range>> unsaved = new TreeMap<>();

    Checkpoints(Repository repository, List<CommitPoint> commits, Scrubber scrubber, @Nullable String email) {
        this.repository = repository;
        this.commits = commits;
        this.scrubber = scrubber;
        this.email = email;
        // Most captures are for one commit, whose diff git can make while the transcripts are read.
        firstChanges = Meanwhile.start(() -> commits.isEmpty()
                ? List.of()
                : repository.changes(commits.getFirst().sha()));
    }

    /** Notes a new turn, or with no index a new tool call. */
    void add(String sessionId, @Nullable Instant time, @Nullable Integer turn) {
        if (commits.isEmpty()) {
            return;
        }
        // Times in a transcript can run backwards, and a range of turns must not.
        int commit = commitOfSession.getOrDefault(sessionId, 0);
        while (commit < commits.size() - 1
                && (time == null || commits.get(commit).time().isBefore(time))) {
            commit++;
        }
        commitOfSession.put(sessionId, commit);
        unsaved.computeIfAbsent(commit, _ -> new LinkedHashMap<>())
                .merge(
                        sessionId,
                        new Range(turn, turn),
                        (range, _) -> turn == null ? range : new Range(requireNonNullElse(range.first(), turn), turn));
    }

    void save(Batch batch, Ulid ids) {
        unsaved.forEach((commit, sessions) -> {
            String id = written.computeIfAbsent(commit, _ -> write(commits.get(commit), batch, ids));
            sessions.forEach(
                    (session, range) -> batch.add(Table.CHECKPOINT_SESSIONS, id, session, range.first(), range.last()));
        });
        unsaved.clear();
    }

    private String write(CommitPoint commit, Batch batch, Ulid ids) {
        String id = ids.at(commit.time());
        batch.add(Table.CHECKPOINTS, id, commit.sha(), scrubber.name(commit.branch()), email, commit.time());
        for (FileChange change :
                commit.equals(commits.getFirst()) ? firstChanges.result() : repository.changes(commit.sha())) {
            String path = scrubber.name(change.path());
            String oldPath = scrubber.name(change.oldPath());
            batch.add(Table.FILES_TOUCHED, id, path, change.type(), oldPath, null);
            if (oldPath != null) {
                batch.add(Table.FILES_TOUCHED, id, oldPath, change.type(), null, path);
            }
        }
        return id;
    }
}
