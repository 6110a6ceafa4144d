package rekal.engine.share;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import rekal.capture.RekalException;
import rekal.capture.exchange.Merger;
import rekal.capture.exchange.Pack;
import rekal.capture.git.Repository;
import rekal.capture.ingest.Misread;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.Fact;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Rows;
import rekal.capture.ledger.Sealed;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.ledger.Table;
import rekal.capture.redact.ForgottenRecords;
import rekal.capture.redact.ForgottenSecrets;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;
import rekal.capture.session.Titles;
import rekal.capture.store.Store;
import rekal.engine.recall.Stories;

/**
 * Decides what may leave the machine for some commits, by a push or in an export, and in what words. No other class does.
 *
 * <p>A row passes if it is part of the {@link Stories.Story story} of those commits, was not {@link Exchanges rewound or spent on
 * work elsewhere}, and was not forgotten in any of this user's clones. It leaves redacted by today's rules. When the gate cannot
 * know what was forgotten, it refuses to open. For one open ledger.
 */
final class Gate {
    private final Ledger ledger;
    private final boolean withTeammates;
    private final Redactor redactor;
    private final Whereabouts whereabouts;
    private final ForgottenRecords.Known forgotten;
    private final Set<String> erasedHere;

    private Gate(Repository repository, Ledger ledger, boolean withTeammates) {
        this.ledger = ledger;
        this.withTeammates = withTeammates;
        redactor = Redactor.forLeaving(repository);
        whereabouts = new Whereabouts(repository);
        forgotten = new ForgottenRecords(repository.environment().home()).read();
        erasedHere = Erasure.recordKeys(ledger);
    }

    /** {@code withTeammates} says whether what a sync brought may pass too. */
    static Gate open(Repository repository, Ledger ledger, boolean withTeammates) {
        new ForgottenSecrets(Store.of(repository), repository.environment().home())
                .problem()
                .ifPresent(problem -> {
                    throw new RekalException(problem);
                });
        return new Gate(repository, ledger, withTeammates);
    }

    /** For writing anew what has left already, with less text than before. That is safe whatever else is unknown. */
    static Gate forRetraction(Repository repository, Ledger ledger) {
        return new Gate(repository, ledger, false);
    }

    /** The identities of a family's rows that may leave, at their latest revisions. {@code barred} keeps back more, with what depends on it. */
    Set<Long> passing(Stories.Family family, Stories.Story story, Predicate<Fact> barred) {
        Map<StoredSession, List<Fact>> rows = new LinkedHashMap<>();
        family.members().forEach(member -> rows.put(member, rowsOf(member.id())));
        Exchanges exchanges = exchanges(family.root(), story, rows);
        Set<Long> passing = new HashSet<>();
        rows.forEach((member, own) -> {
            Fact session = sessionRow(member.id());
            boolean isRoot = member.equals(family.root());
            if (isRoot || !isPrivate(session, own, calls(own, _ -> 0))) {
                Predicate<Fact> isTold = isRoot
                        ? fact -> tells(story, exchanges, fact)
                        : fact -> covers(story, exchanges, member, fact.number("ts") / 1000);
                pass(session, own, isTold.and(barred.negate()).and(fact -> !wasForgottenElsewhere(fact)), passing);
            }
        });
        return passing;
    }

    private Exchanges exchanges(StoredSession root, Stories.Story story, Map<StoredSession, List<Fact>> rows) {
        BitSet prompts = new BitSet();
        BitSet rewound = new BitSet();
        for (StoredTurn turn : story.reasoning().turns()) {
            prompts.set(turn.index(), turn.role() == Role.HUMAN);
            rewound.set(turn.index(), turn.abandoned());
        }
        List<Exchanges.Call> calls = new ArrayList<>();
        rows.forEach((member, own) -> calls.addAll(calls(
                own,
                call -> member.equals(root)
                        ? (int) call.number("turn_index")
                        : Math.max(0, story.reasoning().turnAt(call.number("ts") / 1000)))));
        return new Exchanges(
                prompts, root.turnCount(), calls, rewound, story.deeds().wantedTurns());
    }

    private List<Exchanges.Call> calls(List<Fact> rows, ToIntFunction<Fact> turnOf) {
        return rows.stream()
                .filter(fact -> fact.table() == Table.CALL_RECORDS)
                .map(call -> new Exchanges.Call(
                        turnOf.applyAsInt(call),
                        whereabouts.of(call),
                        Boolean.TRUE.equals(call.get("is_edit")) || Whereabouts.isCommit(call)))
                .toList();
    }

    /** Whether a subagent worked only elsewhere, or is a helper that replays tool output. */
    private static boolean isPrivate(Fact session, List<Fact> rows, List<Exchanges.Call> calls) {
        return Exchanges.isElsewhere(calls) || rows.stream().anyMatch(fact -> Misread.replaysToolOutput(session, fact));
    }

    private static boolean tells(Stories.Story story, Exchanges exchanges, Fact fact) {
        int turn = (int) fact.number("turn_index");
        if (fact.table() == Table.CALL_RECORDS) {
            return story.tellsCall(turn, fact.number("ts") / 1000) && !exchanges.isClosed(turn);
        }
        boolean isSummary = fact.text("role").equals(Role.SUMMARY.label());
        return story.tells(turn, isSummary) && !exchanges.withholds(turn, isSummary);
    }

    private static boolean covers(Stories.Story story, Exchanges exchanges, StoredSession subagent, long millis) {
        return story.covers(subagent, millis)
                && !exchanges.isClosed(
                        story.reasoning().turnAt(subagent.startedAt().toEpochMilli()))
                && !exchanges.isClosed(story.reasoning().turnAt(millis));
    }

    /** Turns and calls are judged. A result and a commit go with their call, and a rewind with any of its turns. */
    private void pass(Fact session, List<Fact> rows, Predicate<Fact> allowed, Set<Long> passing) {
        BitSet turns = new BitSet();
        boolean anyKeptBack = false;
        for (Fact turn : latestTurns(rows)) {
            String typed = Misread.typed(session, turn);
            boolean retellsKeptBack = anyKeptBack && turn.text("role").equals(Role.SUMMARY.label());
            if (allowed.test(turn) && !typed.isEmpty() && !typed.equals(Redactor.FORGOTTEN) && !retellsKeptBack) {
                passing.add(Merger.identity(turn));
                turns.set((int) turn.number("turn_index"));
            }
            anyKeptBack |= typed.equals(Redactor.FORGOTTEN) || forgotten.lostAll(turn.text("record_key"));
        }
        Set<Long> calls = new HashSet<>();
        Set<Long> callsKeptBack = new HashSet<>();
        for (Fact fact : rows) {
            long call = fact.number("call_ref");
            boolean passes = switch (fact.table()) {
                case CALL_RECORDS -> allowed.test(fact) && whereabouts.of(fact) != Whereabouts.Place.ELSEWHERE;
                case RESULT_RECORDS, SESSION_COMMITS ->
                    calls.contains(call) && !callsKeptBack.contains(call) && !wasForgottenElsewhere(fact);
                case REWINDS ->
                    !turns.get((int) fact.number("first_turn"), (int)
                                    Math.max(fact.number("first_turn"), fact.number("last_turn") + 1))
                            .isEmpty();
                default -> false;
            };
            if (fact.table() == Table.CALL_RECORDS) {
                (passes ? calls : callsKeptBack).add(call);
            }
            if (passes) {
                passing.add(Merger.identity(fact));
            }
        }
    }

    /** Whether this ledger has text of a row that another of the user's clones has forgotten. */
    private boolean wasForgottenElsewhere(Fact fact) {
        String key = fact.text("record_key");
        return forgotten.lostAll(key)
                ? !fact.text("content").equals(Redactor.FORGOTTEN)
                : forgotten.lostText(key) && !erasedHere.contains(key);
    }

    private static List<Fact> latestTurns(List<Fact> rows) {
        Map<String, Fact> latest = new LinkedHashMap<>();
        rows.stream()
                .filter(fact -> fact.table() == Table.TURN_RECORDS)
                .forEach(turn -> latest.put(turn.text("id"), turn));
        return List.copyOf(latest.values());
    }

    private Fact sessionRow(String id) {
        return Rows.ofSessions(ledger, Table.SESSION_RECORDS, List.of(id))
                .getFirst()
                .fact();
    }

    /** Table by table, so that calls come before their results. */
    private List<Fact> rowsOf(String session) {
        String condition = "session_id IN " + Ledger.among(List.of(session))
                + (withTeammates ? "" : " AND batch IN (SELECT batch FROM batches WHERE kind <> 'sync')");
        return Stream.of(Table.values())
                .filter(table -> Pack.TABLES.contains(table) && table != Table.SESSION_RECORDS)
                .flatMap(table -> Rows.where(ledger, table, condition).stream())
                .map(Sealed::fact)
                .toList();
    }

    /**
     * A session as it leaves: its own row, a title, and the rows that are wanted. Empty if none is.
     *
     * @param wanted those that have passed, now or earlier, and are to go
     * @param shared those that the reader will have afterwards
     */
    List<Fact> part(String id, Predicate<Long> wanted, Predicate<Long> shared) {
        List<Fact> rows = rowsOf(id);
        Fact session = sessionRow(id);
        List<Fact> chosen = rows.stream()
                .filter(fact -> fact.table() != Table.TITLE_RECORDS && wanted.test(Merger.identity(fact)))
                .toList();
        if (chosen.isEmpty()) {
            return List.of();
        }
        return Stream.of(Stream.of(session), title(session, rows, shared).stream(), chosen.stream())
                .flatMap(facts -> facts)
                .map(fact -> asItLeaves(session, fact))
                .toList();
    }

    private Fact asItLeaves(Fact session, Fact fact) {
        if (wasForgottenElsewhere(fact)) {
            return fact.forgotten();
        }
        return fact.with("content", Misread.typed(session, fact)).mapWords(redactor::redact);
    }

    /** A title can be made from any turn, so it goes only with the words that it quotes, or with all. */
    private Optional<Fact> title(Fact session, List<Fact> rows, Predicate<Long> shared) {
        List<String> texts = new ArrayList<>();
        boolean whole = true;
        for (Fact turn : latestTurns(rows)) {
            boolean leaves = shared.test(Merger.identity(turn));
            String words = leaves ? asItLeaves(session, turn).text("content") : "";
            if (leaves) {
                texts.add(Titles.oneLine(words));
            }
            whole &= words.equals(turn.text("content"));
        }
        boolean any = whole;
        return rows.reversed().stream()
                .filter(fact -> fact.table() == Table.TITLE_RECORDS)
                .sorted(Comparator.comparingLong(fact -> -fact.number("rank")))
                .map(fact -> fact.text("title"))
                .filter(title -> any || Titles.quotes(redactor.redact(title), texts))
                .findFirst()
                .or(() -> texts.stream().findFirst().map(Titles::shorten))
                .map(title -> Fact.of(Table.TITLE_RECORDS, session.sessionId(), TitleKind.REQUEST.ordinal(), title));
    }
}
