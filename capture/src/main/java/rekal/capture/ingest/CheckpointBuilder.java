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
import rekal.capture.AsyncTask;
import rekal.capture.git.CommitPoint;
import rekal.capture.git.FileChange;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.NewRows;
import rekal.capture.ledger.Ulid;

/**
 * Shares the new turns of a capture among its commits. A turn goes to the first commit that is not older than it, else
 * to the last; a commit that gets nothing leaves no row.
 */
final class CheckpointBuilder {
    /** The turns that one commit adds to one session; both null while it has only tool calls. */
    private record Range(@Nullable Integer first, @Nullable Integer last) {}

    private final Repository repository;
    private final List<CommitPoint> commits;
    private final Scrubber scrubber;
    private final @Nullable String email;
    private final AsyncTask<List<FileChange>> firstChanges;
    private final Map<Integer, String> written = new HashMap<>();
    private final Map<String, Integer> commitOfSession = new HashMap<>();
    private final SortedMap<Integer, Map<String, Range>> unsaved = new TreeMap<>();

    CheckpointBuilder(Repository repository, List<CommitPoint> commits, Scrubber scrubber, @Nullable String email) {
        this.repository = repository;
        this.commits = commits;
        this.scrubber = scrubber;
        this.email = email;
        // Most captures are for one commit, whose diff git can make while the transcripts are read.
        firstChanges = AsyncTask.start(() -> commits.isEmpty()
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
                    (session, range) -> batch.add(NewRows.checkpointSession(id, session, range.first(), range.last())));
        });
        unsaved.clear();
    }

    private String write(CommitPoint commit, Batch batch, Ulid ids) {
        String id = ids.at(commit.time());
        batch.add(NewRows.checkpoint(
                id, new CommitPoint(commit.sha(), scrubber.name(commit.branch()), commit.time()), email));
        for (FileChange change :
                commit.equals(commits.getFirst()) ? firstChanges.result() : repository.changes(commit.sha())) {
            NewRows.fileTouched(id, change.type(), scrubber.name(change.path()), scrubber.name(change.oldPath()))
                    .forEach(batch::add);
        }
        return id;
    }
}
