package rekal.engine.share;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import rekal.capture.git.Repository;
import rekal.capture.ledger.CallSources;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.NoteRows;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.StoredCopies;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.Table;
import rekal.capture.redact.ForgottenSecrets;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.capture.session.Titles;
import rekal.engine.migration.MisreadRows;

/**
 * Decides which rows may leave the machine for some commits, by a push or in an export. No other class does.
 *
 * <p>A row passes if it is part of the {@link CommitStories.Story story} of those commits, was not {@link Exchanges
 * rewound, spent on work elsewhere or about other things}, and was not forgotten in any of this user's clones. A note
 * passes if all that its writer read does. Of a session that the user has named, talk passes that bears on no commit.
 * For one open ledger.
 */
final class Gate {
    /** Raised when less may pass, so that what has left is judged again. Release 0.1.0 had none, which counts as 0. */
    static final int RULES = 1;

    private final Ledger ledger;
    private final CommitTurns.Use use;
    private final Redactor redactor;
    private final CallLocator locator;
    private final ForgottenHere forgotten;
    private final Predicate<LedgerRow> forgottenElsewhere;

    /** A copy that was stored beside its original. That alone decides whether the words leave: it may have been rewound or forgotten. */
    private final Predicate<LedgerRow> doubled;

    /** Fails if the rows are to be passed on while a forgotten secret can no longer be recognised. */
    Gate(Repository repository, Ledger ledger, CommitTurns.Use use) {
        if (use == CommitTurns.Use.PASSING_ON) {
            ForgottenSecrets.of(repository).requireRecognised();
        }
        this.ledger = ledger;
        this.use = use;
        redactor = Redactor.of(repository);
        locator = new CallLocator(repository);
        forgotten = ForgottenHere.of(repository);
        forgottenElsewhere = forgotten.inAnotherClone(ledger);
        Set<UUID> copies = new StoredCopies(ledger).doubled().keySet();
        doubled = row -> row.recordKey().filter(copies::contains).isPresent();
    }

    /**
     * The identities of a family's rows that may leave, at their latest revisions.
     *
     * @param rows has those of each member, by its id
     * @param barred keeps back further turns and calls, and with them the rows that depend on them
     */
    Set<Long> passing(CommitStories.Story story, Map<String, SessionRows> rows, Predicate<LedgerRow> barred) {
        Exchanges exchanges = Exchanges.of(story, rows, story.timeline().wantedTurns(), locator);
        if (use == CommitTurns.Use.PASSING_ON) {
            exchanges.close(unrelated(story, exchanges, rows));
        }
        return passing(story, exchanges, rows, barred);
    }

    /** The same for a family that the user has named. Its talk need not have led to a commit, or bear on one. */
    Set<Long> passingByName(CommitStories.Story story, Map<String, SessionRows> rows, Predicate<LedgerRow> barred) {
        CommitStories.Story whole = story.withTheRest();
        return passing(whole, Exchanges.of(whole, rows, whole.timeline().wantedTurns(), locator), rows, barred);
    }

    private Set<Long> passing(
            CommitStories.Story story,
            Exchanges exchanges,
            Map<String, SessionRows> rows,
            Predicate<LedgerRow> barred) {
        Set<String> subjects = story.subjects().stream()
                .map(subject -> Titles.cut(redactor.redact(subject), LedgerRow.SHORT_TEXT))
                .collect(Collectors.toSet());
        Predicate<LedgerRow> free = barred.or(forgottenElsewhere).or(doubled).negate();
        Set<Long> passing = new HashSet<>();
        for (StoredSession member : story.family().members()) {
            SessionRows own = requireNonNull(rows.get(member.id()));
            if (member.equals(story.family().root())) {
                pass(own, free.and(row -> isTold(story, exchanges, row)), subjects, passing);
            } else if (!isPrivate(own)) {
                Predicate<LedgerRow> told = free.and(row -> isTold(story, exchanges, member, row.epochMillis()));
                if (member.nativeId().startsWith(SessionRef.MISSED)) {
                    List<LedgerRow> turns =
                            requireNonNull(rows.get(story.family().root().id())).latestTurns();
                    told = told.and(
                            row -> !staysWithANeighbour(story.session().turnAt(row.epochMillis()), turns, exchanges));
                }
                pass(own, told, subjects, passing);
            }
        }
        return passing;
    }

    /** What bears on one commit alone would have left with it, so it is no less related when several go at once. */
    private BitSet unrelated(CommitStories.Story story, Exchanges exchanges, Map<String, SessionRows> rows) {
        BitSet unrelated = exchanges.unrelated(story.told(), story.words());
        List<String> commits = story.family().commits();
        for (int at = 0; commits.size() > 1 && at < commits.size() && !unrelated.isEmpty(); at++) {
            CommitStories.Story alone = story.of(commits.get(at));
            if (alone.told().intersects(unrelated)) {
                Exchanges own = Exchanges.of(alone, rows, alone.timeline().wantedTurns(), locator);
                own.close(own.unrelated(alone.told(), alone.words()));
                alone.told().stream().filter(turn -> !own.isClosed(turn)).forEach(unrelated::clear);
            }
        }
        return unrelated;
    }

    /**
     * The keys of those calls of a writer whose notes may leave. A note may carry anything that its writer read, in other
     * words. So each of a call's turns must pass as it is stored, its commits must be shared, and each call whose notes
     * it saw must pass too. That holds for a teammate's too, who may have shared its turns by name with few readers.
     *
     * @param turns the identities of those that pass, or that passed for an earlier push
     * @param beyond the keys of the calls that read more than the {@link SharedCommits} tell
     * @param left the keys of further calls, which have left and need not be judged again
     */
    Set<UUID> passingCalls(Collection<CallSources> calls, Set<Long> turns, Set<UUID> beyond, Set<UUID> left) {
        List<CallSources> told = calls.stream()
                .filter(call -> !call.isVoid()
                        && !beyond.contains(call.key())
                        && turns.containsAll(call.turns().values()))
                .toList();
        return unchangedCalls(told, _ -> true, left);
    }

    /**
     * The earlier notes that a writer may read: those with nothing to redact, which rest on nothing that was forgotten in
     * another clone. What they rest on is not redacted again, since that may be most of the history.
     */
    List<StoredNote> readable(List<StoredNote> notes, Collection<CallSources> calls) {
        Set<UUID> unchanged = unchangedCalls(calls, forgotten::lostText, Set.of());
        return notes.stream()
                .filter(note -> unchanged.contains(note.call()))
                .filter(note -> redactor.redact(note.text()).equals(note.text()))
                .toList();
    }

    /** Of the turns and the calls' own rows, it looks at those whose keys are {@code examined}. */
    private Set<UUID> unchangedCalls(Collection<CallSources> calls, Predicate<UUID> examined, Set<UUID> left) {
        List<UUID> read = calls.stream()
                .flatMap(call -> call.turns().keySet().stream())
                .filter(examined)
                .toList();
        Set<UUID> changed = SealedRows.withKeys(ledger, Table.TURN_RECORDS, read).stream()
                .map(SealedRow::record)
                .filter(this::hasWordsThatStay)
                .flatMap(turn -> turn.recordKey().stream())
                .collect(Collectors.toSet());
        Map<UUID, CallSources> passing = calls.stream()
                .filter(call -> Collections.disjoint(changed, call.turns().keySet()))
                .collect(Collectors.toMap(CallSources::key, call -> call));
        NoteRows.read(ledger, passing.keySet().stream().filter(examined).toList(), SealedRows.Origin.ANY).stream()
                .filter(call -> call.rows().stream().anyMatch(this::hasWordsThatStay))
                .forEach(call -> passing.remove(call.call()));
        Predicate<UUID> stays = call -> !passing.containsKey(call) && !left.contains(call);
        boolean shrinks = true;
        while (shrinks) {
            shrinks = passing.values().removeIf(call -> call.earlier().stream().anyMatch(stays));
        }
        return passing.keySet();
    }

    private boolean hasWordsThatStay(LedgerRow row) {
        return forgottenElsewhere.test(row) || !row.mapWords(redactor::redact).isSameAs(row);
    }

    /** Whether a subagent worked only elsewhere, or is a helper that replays tool output. */
    private boolean isPrivate(SessionRows subagent) {
        List<Exchanges.Call> calls = subagent.of(Table.CALL_RECORDS).stream()
                .map(call -> Exchanges.Call.of(call, 0, locator))
                .toList();
        return Exchanges.isElsewhere(calls)
                || subagent.rows().stream().anyMatch(row -> MisreadRows.replaysToolOutput(subagent.session(), row));
    }

    /** For a turn or a call of the session itself. */
    private static boolean isTold(CommitStories.Story story, Exchanges exchanges, LedgerRow row) {
        int turn = row.turnIndex();
        if (row.table() == Table.CALL_RECORDS) {
            return story.tellsCall(turn, row.epochMillis()) && !exchanges.isClosed(turn);
        }
        boolean isSummary = row.hasRole(Role.SUMMARY);
        return story.tells(turn, isSummary) && !exchanges.withholds(turn, isSummary);
    }

    /** For what a subagent said or did at a time. */
    private static boolean isTold(CommitStories.Story story, Exchanges exchanges, StoredSession subagent, long millis) {
        return story.covers(subagent, millis)
                && !exchanges.isClosed(story.startOf(subagent))
                && !exchanges.isClosed(story.session().turnAt(millis));
    }

    /**
     * Whether a turn that was missed in a session is kept back by the stored turns around it. Its time puts it after {@code
     * last}, or after any other turn that has the same time as that one.
     */
    private boolean staysWithANeighbour(int last, List<LedgerRow> turns, Exchanges exchanges) {
        Set<Long> times = turns.stream()
                .filter(turn -> turn.turnIndex() == last)
                .map(LedgerRow::epochMillis)
                .collect(Collectors.toSet());
        return turns.stream()
                .filter(turn -> times.contains(turn.epochMillis()) || turn.turnIndex() == last + 1)
                .anyMatch(turn -> forgotten.lostAll(turn)
                        || (!(turn.turnIndex() > last && turn.hasRole(Role.HUMAN))
                                && exchanges.withholdsAReplyAfter(turn.turnIndex())));
    }

    /**
     * Adds one session's allowed turns and calls to {@code passing}. A result goes with its call, and a rewind with any
     * of its turns. What a command printed of a commit is tool output, so it goes only if it is among the
     * {@code subjects} that git has made public already.
     */
    private void pass(SessionRows stored, Predicate<LedgerRow> allowed, Set<String> subjects, Set<Long> passing) {
        BitSet turns = new BitSet();
        boolean anyForgotten = false;
        for (LedgerRow turn : stored.latestTurns()) {
            String typed = MisreadRows.typed(stored.session(), turn);
            boolean retellsForgotten = anyForgotten && turn.hasRole(Role.SUMMARY) && !turn.isExpired();
            if (allowed.test(turn) && !typed.isEmpty() && !typed.equals(Redactor.FORGOTTEN) && !retellsForgotten) {
                passing.add(turn.identity());
                turns.set(turn.turnIndex());
            }
            anyForgotten |= typed.equals(Redactor.FORGOTTEN) || turn.isExpired() || forgotten.lostAll(turn);
        }
        // Several calls may have one ref. Their results pass only if all of them do.
        Map<Long, Boolean> calls = new HashMap<>();
        for (LedgerRow row : stored.rows()) {
            boolean callPasses = calls.getOrDefault(row.callRef(), false);
            // With no default, a new table does not compile until it is known whether its rows may leave.
            boolean passes = switch (row.table()) {
                case CALL_RECORDS -> allowed.test(row) && isInside(row);
                case RESULT_RECORDS -> callPasses && !forgottenElsewhere.test(row);
                case SESSION_COMMITS -> callPasses && subjects.contains(redactor.redact(row.subject()));
                case REWINDS ->
                    !turns.get(Math.min(row.firstTurn(), row.lastTurn()), Math.max(row.firstTurn(), row.lastTurn() + 1))
                            .isEmpty();
                // Turns are judged above, and OutgoingRows adds the session's row and a title.
                case TURN_RECORDS, SESSION_RECORDS, TITLE_RECORDS -> false;
                // Notes are judged by passingCalls.
                case NOTE_CALLS, NOTE_SOURCES, NOTE_RECORDS, NOTE_CITATIONS, NOTE_LINES, NOTE_CORRECTIONS -> false;
                case DIAGNOSTIC_RECORDS,
                        USAGE_RECORDS,
                        REPEATS,
                        CHECKPOINTS,
                        CHECKPOINT_SESSIONS,
                        FILES_TOUCHED,
                        ERASURES -> false;
            };
            if (row.table() == Table.CALL_RECORDS) {
                calls.merge(row.callRef(), passes, Boolean::logicalAnd);
            }
            if (passes) {
                passing.add(row.identity());
            }
        }
    }

    /** A call on a scratch file or on an agent's own file keeps no exchange back, but its path must not leave. */
    private boolean isInside(LedgerRow call) {
        CallLocator.Place place = locator.of(call);
        return place == CallLocator.Place.HERE
                || (place == CallLocator.Place.NOWHERE && call.path().isEmpty());
    }
}
