package rekal.engine.notes;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.History;
import rekal.capture.git.Revisions;
import rekal.capture.ledger.SessionNames;
import rekal.engine.core.ReadView;

/**
 * The work that notes are wanted for.
 *
 * @param commits null for any, and also for talk that led to none
 * @param sessions the ids of some sessions, whose talk is then due at once; null for any
 * @param since earlier work is left out
 */
public record NoteScope(
        @Nullable Set<String> commits, @Nullable Set<String> sessions, Instant since) {
    public static final NoteScope ALL = since(Instant.MIN);

    public static NoteScope since(Instant time) {
        return new NoteScope(null, null, time);
    }

    public static NoteScope ofCommits(Collection<String> commits) {
        return new NoteScope(Set.copyOf(commits), null, Instant.MIN);
    }

    public static NoteScope ofSessions(Collection<String> ids) {
        return new NoteScope(null, Set.copyOf(ids), Instant.MIN);
    }

    /** For a commit with all that it merged, a range, or a session. Empty if the word names none of these. */
    public static Optional<NoteScope> of(String target, ReadView view) {
        History history = new History(view.repository());
        return new Revisions(view.repository())
                .commitRatherThanSession(target)
                .map(history::withMerged)
                .or(() -> target.contains("..") ? history.range(target) : Optional.empty())
                .map(NoteScope::ofCommits)
                .or(() -> view.ledger(ledger -> new SessionNames(ledger).resolve(target))
                        .map(id -> ofSessions(List.of(id))));
    }
}
