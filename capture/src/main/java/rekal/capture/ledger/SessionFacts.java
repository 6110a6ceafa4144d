package rekal.capture.ledger;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import rekal.capture.git.Repository;

/** The branches, edited files and commits of some sessions, read in one query. */
final class SessionFacts {
    private static final int FULL_HASH = 40;

    private final Map<String, List<String>> branches = new HashMap<>();
    private final Map<String, List<String>> files = new HashMap<>();
    private final Map<String, List<StoredSession.Commit>> commits = new HashMap<>();
    private final Map<String, String> fullHashes;

    SessionFacts(Ledger ledger, Collection<String> ids, Repository repository) {
        ledger.forEach(
                """
                WITH wanted(session_id) AS %s,
                calls AS (SELECT session_id, branch, path, is_edit, call_ref, ts FROM call_records SEMI JOIN wanted USING (session_id))
                SELECT session_id, kind, fact, coalesce(epoch_ms(min(ts)), 0) AS first FROM (
                    SELECT session_id, 'branch' AS kind, branch AS fact, ts FROM turn_records SEMI JOIN wanted USING (session_id)
                    UNION ALL SELECT session_id, 'branch', branch, ts FROM calls
                    UNION ALL SELECT session_id, 'file', path, NULL FROM calls
                        ANTI JOIN (SELECT session_id, call_ref FROM result_records WHERE outcome <> 'ok') USING (session_id, call_ref)
                        WHERE is_edit
                    UNION ALL SELECT session_id, 'commit', printed_hash, ts FROM session_commits SEMI JOIN wanted USING (session_id)
                    UNION ALL SELECT session_id, 'commit', git_sha, ts FROM checkpoint_sessions
                        SEMI JOIN wanted USING (session_id) JOIN checkpoints ON id = checkpoint_id)
                WHERE fact IS NOT NULL GROUP BY session_id, kind, fact ORDER BY first, fact""".formatted(Ledger.LIST),
                row -> {
                    switch (row.text(2)) {
                        case "branch" -> add(branches, row.text(1), row.text(3));
                        case "file" -> add(files, row.text(1), row.text(3));
                        default ->
                            add(
                                    commits,
                                    row.text(1),
                                    new StoredSession.Commit(row.text(3), requireNonNull(row.time(4))));
                    }
                },
                Ledger.list(ids));
        fullHashes = repository.resolve(commits.values().stream()
                .flatMap(List::stream)
                .map(StoredSession.Commit::sha)
                .filter(hash -> hash.length() < FULL_HASH)
                .toList());
    }

    private static <T> void add(Map<String, List<T>> facts, String id, T fact) {
        facts.computeIfAbsent(id, _ -> new ArrayList<>()).add(fact);
    }

    List<String> branches(String id) {
        return branches.getOrDefault(id, List.of());
    }

    List<String> files(String id) {
        return files.getOrDefault(id, List.of());
    }

    /** A printed hash that names no commit here was made in another repository, or has been rewritten away. */
    List<StoredSession.Commit> commits(String id) {
        Map<String, StoredSession.Commit> known = new LinkedHashMap<>();
        for (StoredSession.Commit commit : commits.getOrDefault(id, List.of())) {
            String sha = commit.sha().length() < FULL_HASH ? fullHashes.get(commit.sha()) : commit.sha();
            if (sha != null) {
                known.putIfAbsent(sha, new StoredSession.Commit(sha, commit.time()));
            }
        }
        return List.copyOf(known.values());
    }
}
