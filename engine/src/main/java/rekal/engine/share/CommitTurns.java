package rekal.engine.share;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import rekal.capture.AsyncTask;
import rekal.capture.git.Repository;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.ledger.Table;
import rekal.capture.redact.Redactor;
import rekal.engine.core.ReadView;

/**
 * The turns of one session that led to some commits, in the words in which they may leave the machine.
 *
 * @param title one that may leave with them
 * @param unchanged the indexes of the turns that leave as they are stored
 * @param allows which notes of its family may go with them: for {@link Use#READING}, any. One that may be passed on needs no
 *     further redaction
 */
public record CommitTurns(
        StoredSession session,
        String title,
        List<String> commits,
        List<StoredTurn> turns,
        Set<Integer> unchanged,
        Predicate<StoredNote> allows) {
    /**
     * Whether the turns are for the user's own eyes, or may be passed on. Passing on leaves out unrelated talk, and
     * fails if a forgotten secret can no longer be recognised.
     */
    public enum Use {
        READING,
        PASSING_ON
    }

    /** {@code commits} are those that the target names. */
    public record Found(List<String> commits, List<CommitTurns> sessions) {}

    /** For a commit, with all that it merged, or for a range. Of the sessions that made them, it reads those that are {@code wanted}. */
    public static Found behind(String target, Use use, Predicate<StoredSession> wanted, ReadView view) {
        Repository repository = view.repository();
        CommitStories stories = new CommitStories(view);
        List<String> commits = stories.named(target).orElse(List.of());
        List<CommitStories.Family> families = stories.familiesOf(commits, Set.of()).stream()
                .filter(family -> wanted.test(family.root()))
                .toList();
        boolean onlyNotes = use == Use.PASSING_ON && repository.settings().sharesOnlyNotes();
        Set<Long> told = new HashSet<>();
        List<CommitTurns> sessions = view.ledger(ledger -> {
            Gate gate = new Gate(repository, ledger, use);
            OutgoingRows outgoing = new OutgoingRows(repository, ledger);
            Redactor redactor = Redactor.of(repository);
            return families.stream()
                    .gather(Gatherers.windowFixed(AT_A_TIME))
                    .flatMap(some -> {
                        AsyncTask<List<CommitStories.Story>> telling = stories.start(some, ledger);
                        List<String> ids = some.stream()
                                .flatMap(family -> family.ids().stream())
                                .toList();
                        Map<String, SessionRows> rows = SessionRows.read(ledger, ids, SealedRows.Origin.ANY);
                        return telling.result().stream().map(story -> {
                            Set<Long> passing = gate.passing(story, rows, _ -> false);
                            told.addAll(passing);
                            List<LedgerRow> leaving = outgoing.of(
                                    requireNonNull(
                                            rows.get(story.family().root().id())),
                                    row -> row.table() == Table.TURN_RECORDS && passing.contains(row.identity()),
                                    passing);
                            return of(story, leaving, onlyNotes, redactor);
                        });
                    })
                    .filter(found -> !found.turns().isEmpty())
                    .toList();
        });
        if (use == Use.READING) {
            return new Found(commits, sessions);
        }
        Set<UUID> calls = new PassingNotes(view, stories, families)
                .of(sessions.stream().map(found -> found.session().id()).toList(), told);
        return new Found(
                commits, sessions.stream().map(found -> found.allowing(calls)).toList());
    }

    private CommitTurns allowing(Set<UUID> calls) {
        return new CommitTurns(session, title, commits, turns, unchanged, note -> calls.contains(note.call()));
    }

    /** So many families share their queries and their runs of git. */
    private static final int AT_A_TIME = 64;

    private static CommitTurns of(
            CommitStories.Story story, List<LedgerRow> passing, boolean onlyNotes, Redactor redactor) {
        List<LedgerRow> leaving = onlyNotes
                ? passing.stream()
                        .flatMap(row -> WithoutTalk.remainsOf(row).stream())
                        .toList()
                : passing;
        String title = "";
        Map<Integer, String> words = new HashMap<>();
        for (LedgerRow record : leaving) {
            if (record.table() == Table.TITLE_RECORDS) {
                title = record.title();
            } else if (record.table() == Table.TURN_RECORDS) {
                words.put(record.turnIndex(), record.content());
            }
        }
        List<StoredTurn> stored = story.session().turns().stream()
                .filter(turn -> words.containsKey(turn.index()))
                .toList();
        return new CommitTurns(
                story.family().root(),
                redactor.redact(title),
                story.family().commits(),
                stored.stream()
                        .map(turn -> new StoredTurn(
                                turn.index(),
                                turn.role(),
                                words.getOrDefault(turn.index(), ""),
                                turn.time(),
                                turn.abandoned()))
                        .toList(),
                stored.stream()
                        .filter(turn -> !onlyNotes && turn.content().equals(words.get(turn.index())))
                        .map(StoredTurn::index)
                        .collect(Collectors.toSet()),
                _ -> true);
    }
}
