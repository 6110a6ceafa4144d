package rekal.engine.share;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.agents.MisreadRows;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.DerivedRows;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.NewRows;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.Table;
import rekal.capture.redact.ForgottenRecords;
import rekal.capture.redact.ForgottenSecrets;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;
import rekal.capture.session.Titles;
import rekal.capture.store.Store;

/**
 * Decides what may leave the machine for some commits, by a push or in an export, and in what words. No other class does.
 *
 * <p>A row passes if it is part of the {@link CommitStories.Story story} of those commits, was not {@link Exchanges rewound, spent on
 * work elsewhere or about other things}, and was not forgotten in any of this user's clones. It leaves redacted by today's rules, and
 * without tool output. When the gate cannot
 * know what was forgotten, it refuses to open. For one open ledger.
 */
final class Gate {
    /** Changes when less may pass, so that what has left is judged again. Release 0.1.0 had none, which counts as 0. */
    static final int RULES = 1;

    private final Ledger ledger;
    private final boolean withTeammates;
    private final boolean judgesTalk;
    private final Redactor redactor;
    private final CallLocator whereabouts;
    private final ForgottenRecords.Known forgotten;
    private final Set<UUID> erasedHere;
    private Map<String, List<LedgerRow>> held = Map.of();

    /** The held rows that have been redacted. A title needs them again. */
    private final IdentityHashMap<LedgerRow, LedgerRow> leaving = new IdentityHashMap<>();

    private Gate(Repository repository, Ledger ledger, boolean withTeammates, boolean judgesTalk) {
        this.ledger = ledger;
        this.judgesTalk = judgesTalk;
        this.withTeammates = withTeammates;
        redactor = Redactor.of(repository);
        whereabouts = new CallLocator(repository);
        forgotten = ForgottenRecords.read(List.of(repository.environment().home()));
        erasedHere = Erasure.recordKeys(ledger);
    }

    /** {@code withTeammates} says whether what a sync brought may pass too. */
    static Gate open(Repository repository, Ledger ledger, boolean withTeammates) {
        new ForgottenSecrets(Store.of(repository), repository.environment().home())
                .problem()
                .ifPresent(problem -> {
                    throw new RekalException(problem);
                });
        return new Gate(repository, ledger, withTeammates, true);
    }

    /** For turns that only the user reads, chosen as those that could leave, but with all the talk among them. */
    static Gate forReading(Repository repository, Ledger ledger) {
        return new Gate(repository, ledger, true, false);
    }

    /** For writing anew what has left already, with less text than before. That is safe whatever else is unknown. */
    static Gate forRetraction(Repository repository, Ledger ledger) {
        return new Gate(repository, ledger, false, true);
    }

    /** The identities of a family's rows that may leave, at their latest revisions. {@code barred} keeps back more, with what depends on it. */
    Set<Long> passing(CommitStories.Family family, CommitStories.Story story, Predicate<LedgerRow> barred) {
        Map<StoredSession, List<LedgerRow>> rows = rowsOf(family);
        Exchanges exchanges =
                exchanges(family.root(), story, rows, story.timeline().wantedTurns());
        if (judgesTalk) {
            exchanges.closeUnrelated(story.told(), story.words());
        }
        Set<String> subjects = story.subjects().stream()
                .map(subject -> Titles.cut(redactor.redact(subject), LedgerRow.SHORT_TEXT))
                .collect(Collectors.toSet());
        Set<Long> passing = new HashSet<>();
        rows.forEach((member, own) -> {
            LedgerRow session = sessionRow(member.id());
            boolean isRoot = member.equals(family.root());
            if (isRoot || !isPrivate(session, own, calls(own, _ -> 0))) {
                Predicate<LedgerRow> isTold = isRoot
                        ? record -> tells(story, exchanges, record)
                        : record -> covers(story, exchanges, member, record.epochMillis());
                Predicate<LedgerRow> allowed =
                        isTold.and(barred.negate()).and(record -> !wasForgottenElsewhere(record));
                pass(session, own, allowed, subjects, passing);
            }
        });
        return passing;
    }

    /**
     * The turns and calls of a family that have left, and are to be taken back: those that were rewound, and with {@code talkToo} those
     * of unrelated talk. That a commit has left the remote is no reason.
     */
    Set<Long> withdrawn(CommitStories.Family family, CommitStories.Story story, Set<Long> sent, boolean talkToo) {
        Map<StoredSession, List<LedgerRow>> rows = rowsOf(family);
        BitSet wroteCode = story.timeline().wantedTurns();
        if (family.commits().isEmpty()) {
            // With its commits out of sight, any edit that has left may be in one.
            rowsOf(family.root().id()).stream()
                    .filter(row -> row.isEdit() && sent.contains(row.identity()))
                    .forEach(edit -> wroteCode.set(edit.turnIndex()));
        }
        Exchanges exchanges = exchanges(family.root(), story, rows, wroteCode);
        if (talkToo) {
            BitSet shared = (BitSet) story.told().clone();
            latestTurns(rowsOf(family.root().id())).stream()
                    .filter(turn -> sent.contains(turn.identity()))
                    .forEach(turn -> shared.set(turn.turnIndex()));
            exchanges.closeClearlyUnrelated(shared, story.words());
        }
        Set<Long> withdrawn = new HashSet<>();
        rows.forEach((member, own) -> {
            int started = story.session().turnAt(member.startedAt().toEpochMilli());
            own.stream()
                    .filter(row -> row.table() == Table.TURN_RECORDS || row.table() == Table.CALL_RECORDS)
                    .filter(row -> member.equals(family.root())
                            ? exchanges.withdraws(row.turnIndex(), row.hasRole(Role.SUMMARY))
                            : exchanges.withdraws(started, false))
                    .map(LedgerRow::identity)
                    .filter(sent::contains)
                    .forEach(withdrawn::add);
        });
        return withdrawn;
    }

    private Map<StoredSession, List<LedgerRow>> rowsOf(CommitStories.Family family) {
        Map<StoredSession, List<LedgerRow>> rows = new LinkedHashMap<>();
        family.members().forEach(member -> rows.put(member, rowsOf(member.id())));
        return rows;
    }

    private Exchanges exchanges(
            StoredSession root, CommitStories.Story story, Map<StoredSession, List<LedgerRow>> rows, BitSet wroteCode) {
        BitSet rewound = new BitSet();
        story.session().turns().forEach(turn -> rewound.set(turn.index(), turn.abandoned()));
        List<Exchanges.Call> calls = new ArrayList<>();
        rows.forEach((member, own) -> calls.addAll(calls(
                own,
                call -> member.equals(root)
                        ? call.turnIndex()
                        : Math.max(0, story.session().turnAt(call.epochMillis())))));
        return new Exchanges(latestTurns(requireNonNull(rows.get(root))), calls, rewound, wroteCode);
    }

    private List<Exchanges.Call> calls(List<LedgerRow> rows, ToIntFunction<LedgerRow> turnOf) {
        return rows.stream()
                .filter(record -> record.table() == Table.CALL_RECORDS)
                .map(call -> Exchanges.Call.of(call, turnOf.applyAsInt(call), whereabouts))
                .toList();
    }

    /** Whether a subagent worked only elsewhere, or is a helper that replays tool output. */
    private static boolean isPrivate(LedgerRow session, List<LedgerRow> rows, List<Exchanges.Call> calls) {
        return Exchanges.isElsewhere(calls)
                || rows.stream().anyMatch(record -> MisreadRows.replaysToolOutput(session, record));
    }

    private static boolean tells(CommitStories.Story story, Exchanges exchanges, LedgerRow record) {
        int turn = record.turnIndex();
        if (record.table() == Table.CALL_RECORDS) {
            return story.tellsCall(turn, record.epochMillis()) && !exchanges.isClosed(turn);
        }
        boolean isSummary = record.hasRole(Role.SUMMARY);
        return story.tells(turn, isSummary) && !exchanges.withholds(turn, isSummary);
    }

    private static boolean covers(CommitStories.Story story, Exchanges exchanges, StoredSession subagent, long millis) {
        return story.covers(subagent, millis)
                && !exchanges.isClosed(
                        story.session().turnAt(subagent.startedAt().toEpochMilli()))
                && !exchanges.isClosed(story.session().turnAt(millis));
    }

    /**
     * Turns and calls are judged. A result goes with its call, and a rewind with any of its turns. What a command printed of a commit is
     * tool output, and so goes only if it is among the {@code subjects} that git has made public already.
     */
    private void pass(
            LedgerRow session,
            List<LedgerRow> rows,
            Predicate<LedgerRow> allowed,
            Set<String> subjects,
            Set<Long> passing) {
        BitSet turns = new BitSet();
        boolean anyKeptBack = false;
        for (LedgerRow turn : latestTurns(rows)) {
            String typed = MisreadRows.typed(session, turn);
            boolean retellsKeptBack = anyKeptBack && turn.hasRole(Role.SUMMARY);
            if (allowed.test(turn) && !typed.isEmpty() && !typed.equals(Redactor.FORGOTTEN) && !retellsKeptBack) {
                passing.add(turn.identity());
                turns.set(turn.turnIndex());
            }
            anyKeptBack |= typed.equals(Redactor.FORGOTTEN)
                    || turn.recordKey().filter(forgotten::lostAll).isPresent();
        }
        Set<Long> calls = new HashSet<>();
        Set<Long> callsKeptBack = new HashSet<>();
        for (LedgerRow record : rows) {
            long call = record.callRef();
            boolean callPasses = calls.contains(call) && !callsKeptBack.contains(call);
            // With no default, a new table does not compile until it is known whether its rows may leave.
            boolean passes = switch (record.table()) {
                case CALL_RECORDS -> allowed.test(record) && isInside(record);
                case RESULT_RECORDS -> callPasses && !wasForgottenElsewhere(record);
                case SESSION_COMMITS -> callPasses && subjects.contains(redactor.redact(record.subject()));
                case REWINDS ->
                    !turns.get(
                                    Math.min(record.firstTurn(), record.lastTurn()),
                                    Math.max(record.firstTurn(), record.lastTurn() + 1))
                            .isEmpty();
                // Turns have been judged, and a part adds its session's row and its title.
                case TURN_RECORDS, SESSION_RECORDS, TITLE_RECORDS -> false;
                case DIAGNOSTIC_RECORDS,
                        USAGE_RECORDS,
                        REPEATS,
                        CHECKPOINTS,
                        CHECKPOINT_SESSIONS,
                        FILES_TOUCHED,
                        ERASURES -> false;
            };
            if (record.table() == Table.CALL_RECORDS) {
                (passes ? calls : callsKeptBack).add(call);
            }
            if (passes) {
                passing.add(record.identity());
            }
        }
    }

    /** A scratch file or an agent's own holds no exchange back, but its path is still none of the repository's. */
    private boolean isInside(LedgerRow call) {
        CallLocator.Place place = whereabouts.of(call);
        return place == CallLocator.Place.HERE
                || (place == CallLocator.Place.NOWHERE && call.path().isEmpty());
    }

    /** Whether this ledger has text of a row that another of the user's clones has forgotten. */
    private boolean wasForgottenElsewhere(LedgerRow record) {
        return record.recordKey()
                .filter(key -> forgotten.lostAll(key)
                        ? !record.content().equals(Redactor.FORGOTTEN)
                        : forgotten.lostText(key) && !erasedHere.contains(key) && !cameWithoutTheText(record, key))
                .isPresent();
    }

    /** A row that was captured or restored after the {@code forget} has a mark where the text was, unless it lost only line hashes. */
    private boolean cameWithoutTheText(LedgerRow record, UUID key) {
        String said = record.content() + record.command();
        return (said.isEmpty() || said.contains(Redactor.MARK))
                && record.mapWords(text -> forgotten.withoutPieces(key, text)).isSameAs(record)
                && Arrays.stream(record.lineHashes()).noneMatch(line -> forgotten.lostLine(key, line));
    }

    private static List<LedgerRow> latestTurns(List<LedgerRow> rows) {
        Map<String, LedgerRow> latest = new LinkedHashMap<>();
        rows.stream()
                .filter(record -> record.table() == Table.TURN_RECORDS)
                .forEach(turn -> latest.put(turn.id(), turn));
        return List.copyOf(latest.values());
    }

    /** Reads the rows of several sessions at once, and keeps them in place of those that it held. */
    void hold(List<String> sessions) {
        held = read(sessions);
        leaving.clear();
    }

    private LedgerRow sessionRow(String id) {
        return allRowsOf(id).getFirst();
    }

    /** Table by table, so that calls come before their results. */
    private List<LedgerRow> rowsOf(String session) {
        List<LedgerRow> all = allRowsOf(session);
        return all.subList(1, all.size());
    }

    private List<LedgerRow> allRowsOf(String session) {
        if (!held.containsKey(session)) {
            hold(List.of(session));
        }
        return requireNonNull(held.get(session));
    }

    /** Each session's own row comes first. */
    private Map<String, List<LedgerRow>> read(List<String> sessions) {
        SealedRows.Origin origin = withTeammates ? SealedRows.Origin.ANY : SealedRows.Origin.THIS_CLONE;
        return Stream.concat(
                        SealedRows.ofSessions(ledger, Table.SESSION_RECORDS, sessions).stream(),
                        Stream.of(Table.values())
                                .filter(table -> Pack.TABLES.contains(table) && table != Table.SESSION_RECORDS)
                                .flatMap(table -> SealedRows.ofSessions(ledger, table, sessions, origin).stream()))
                .map(SealedRow::record)
                .collect(Collectors.groupingBy(LedgerRow::sessionId));
    }

    /**
     * A session as it leaves: its own row, a title, and the rows that are wanted. Empty if none is.
     *
     * @param wanted those that have passed, now or earlier, and are to go
     * @param shared those that the reader will have afterwards
     * @param withdrawn the turns and calls that go without their text, so that the reader's copies lose it
     */
    List<LedgerRow> part(String id, Predicate<Long> wanted, Predicate<Long> shared, Set<Long> withdrawn) {
        List<LedgerRow> rows = rowsOf(id);
        if (!withdrawn.isEmpty()) {
            rows = DerivedRows.forget(rows, row -> withdrawn.contains(row.identity()));
        }
        LedgerRow session = sessionRow(id);
        List<LedgerRow> chosen = rows.stream()
                .filter(record -> record.table() != Table.TITLE_RECORDS && wanted.test(record.identity()))
                .toList();
        if (chosen.isEmpty()) {
            return List.of();
        }
        return Stream.of(Stream.of(session), title(session, rows, shared).stream(), chosen.stream())
                .flatMap(records -> records)
                .map(record -> asItLeaves(session, record))
                .toList();
    }

    /** The title and the turns of such a part. */
    List<LedgerRow> words(String id, Predicate<Long> passing) {
        Set<Long> turns = rowsOf(id).stream()
                .filter(record -> record.table() == Table.TURN_RECORDS)
                .map(LedgerRow::identity)
                .filter(passing)
                .collect(Collectors.toSet());
        return part(id, turns::contains, passing, Set.of());
    }

    private LedgerRow asItLeaves(LedgerRow session, LedgerRow record) {
        if (wasForgottenElsewhere(record)) {
            return record.forgotten();
        }
        return leaving.computeIfAbsent(
                record,
                _ -> record.withContent(MisreadRows.typed(session, record))
                        .withError(null)
                        .mapWords(redactor::redact));
    }

    /** A title can be made from any turn, so it goes only with the words that it quotes, or with all. */
    private Optional<LedgerRow> title(LedgerRow session, List<LedgerRow> rows, Predicate<Long> shared) {
        List<String> texts = new ArrayList<>();
        boolean whole = true;
        for (LedgerRow turn : latestTurns(rows)) {
            boolean leaves = shared.test(turn.identity());
            String words = leaves ? asItLeaves(session, turn).content() : "";
            if (leaves) {
                texts.add(Titles.oneLine(words));
            }
            whole &= words.equals(turn.content()) && !turn.isForgotten();
        }
        boolean any = whole;
        return rows.reversed().stream()
                .filter(record -> record.table() == Table.TITLE_RECORDS)
                .sorted(Comparator.comparingLong(record -> -record.titleRank()))
                .map(record -> record.title())
                .filter(title -> !title.equals(Redactor.FORGOTTEN))
                .filter(title -> any || Titles.quotes(redactor.redact(title), texts))
                .findFirst()
                .or(() -> texts.stream()
                        .min(Comparator.comparing(Redactor.FORGOTTEN::equals))
                        .map(Titles::shorten))
                .map(title -> NewRows.title(session.sessionId(), TitleKind.REQUEST, title));
    }
}
