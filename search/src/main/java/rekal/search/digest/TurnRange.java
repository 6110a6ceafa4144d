package rekal.search.digest;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.reader.OwnOutput;
import rekal.capture.session.Role;
import rekal.search.statement.Splitter;
import rekal.search.statement.Statement;
import rekal.search.statement.TurnRef;

/**
 * The part of one session that a digest stands for.
 *
 * @param title one that may be shown with these turns
 * @param turns in order, not always consecutive
 * @param leads by the index of each turn, as far as they were looked up
 * @param notes in the order in which they were written
 * @param noted the indexes of the session's turns that a writer has read
 */
public record TurnRange(
        StoredSession session,
        String title,
        List<StoredTurn> turns,
        Map<Integer, Leads> leads,
        Focus focus,
        List<Point> notes,
        Set<Integer> noted) {
    /**
     * The commit that a turn led to, judging by its place, and all that it may be about.
     *
     * @param onlyTalk whether its exchange edited and committed nothing
     */
    public record Leads(@Nullable String likeliest, List<String> possible, boolean onlyTalk) {}

    /** Two sessions on one of these branches need not be about the same work. */
    private static final Set<String> TRUNKS = Set.of("main", "master", "trunk", "develop", "dev", "HEAD");

    /** A longer prompt is mostly pasted. */
    static final int TYPED_LENGTH = 600;

    /** If a writer has read all but so many characters of an exchange, the rest only reports that the work is done. */
    private static final int LONGEST_LEFTOVER = 1500;

    public static TurnRange of(StoredSession session, List<StoredTurn> turns) {
        return of(session, session.title(), turns);
    }

    public static TurnRange of(StoredSession session, String title, List<StoredTurn> turns) {
        return new TurnRange(session, title, turns, Map.of(), Focus.EVERYTHING, List.of(), Set.of());
    }

    public TurnRange keeping(Predicate<StoredTurn> wanted) {
        return new TurnRange(session, title, turns.stream().filter(wanted).toList(), leads, focus, notes, noted);
    }

    TurnRange focusedOn(Focus more) {
        return new TurnRange(session, title, turns, leads, focus.and(more), notes, noted);
    }

    /** With those of its family's notes that cite any of its turns. */
    public TurnRange with(List<StoredNote> all, Set<Integer> read) {
        List<Point> own = all.stream()
                .filter(this::isCitedBy)
                .map(note -> Point.of(note, session.id()))
                .toList();
        return new TurnRange(session, title, turns, leads, focus, own, read);
    }

    public boolean isCitedBy(StoredNote note) {
        return placesOf(note).findAny().isPresent();
    }

    public TurnRange withNotes(List<Point> others) {
        return new TurnRange(session, title, turns, leads, focus, others, noted);
    }

    public TurnRange keepingNotes(Predicate<Point> wanted) {
        return withNotes(notes.stream().filter(wanted).toList());
    }

    /** The commit that the last of a note's turns led to. */
    public Optional<String> leadOf(StoredNote note) {
        return placesOf(note).max(Comparator.naturalOrder()).map(leads::get).map(Leads::likeliest);
    }

    /** Those of its turns that a note cites, or that a cited turn of a subagent followed. */
    private Stream<Integer> placesOf(StoredNote note) {
        return note.cites().stream()
                .map(cited -> {
                    if (cited.sessionId().equals(session.id())) {
                        return cited.turn();
                    }
                    Instant time = cited.time();
                    int before =
                            time != null && note.sessionId().equals(session.id()) ? turnAt(time.toEpochMilli()) : -1;
                    // Before a gap, the subagent may have worked for any of the turns that are missing.
                    return has(before + 1) || before + 1 == session.turnCount() ? before : -1;
                })
                .filter(this::has);
    }

    /** The turns that no note speaks for. */
    TurnRange unnoted() {
        NavigableSet<Integer> starts = exchanges();
        Set<Integer> begun = new HashSet<>();
        Map<Integer, Integer> unread = new HashMap<>();
        for (StoredTurn turn : turns) {
            if (noted.contains(turn.index())) {
                begun.add(starts.floor(turn.index()));
            } else {
                unread.merge(starts.floor(turn.index()), turn.content().length(), Integer::sum);
            }
        }
        begun.removeIf(start -> unread.getOrDefault(start, 0) > LONGEST_LEFTOVER);
        return keeping(turn -> !noted.contains(turn.index()) && !begun.contains(starts.floor(turn.index())));
    }

    /** Whether what no writer has read of it is likely to be thanks and routine. */
    boolean hasOnlyLeftovers() {
        return unnoted().length() <= Math.max(LONGEST_LEFTOVER, length() / 4);
    }

    /** With a change made to all its texts. */
    public TurnRange rewritten(UnaryOperator<String> change) {
        return new TurnRange(
                session,
                change.apply(title),
                turns.stream()
                        .map(turn -> new StoredTurn(
                                turn.index(), turn.role(), change.apply(turn.content()), turn.time(), turn.abandoned()))
                        .toList(),
                leads,
                focus,
                notes.stream().map(note -> note.rewritten(change)).toList(),
                noted);
    }

    /** Without any output of rekal's that was pasted into the turn. */
    List<Statement> statementsOf(StoredTurn turn, Splitter splitter) {
        return splitter.split(TurnRef.of(session.id(), turn), OwnOutput.without(turn.content()));
    }

    /** The indexes of the person's turns, each of which starts an exchange. -1 stands for the turns before the first. */
    NavigableSet<Integer> exchanges() {
        NavigableSet<Integer> starts = new TreeSet<>(Set.of(-1));
        turns.stream().filter(turn -> turn.role() == Role.HUMAN).forEach(turn -> starts.add(turn.index()));
        return starts;
    }

    public boolean has(int turn) {
        return turns.stream().anyMatch(own -> own.index() == turn);
    }

    /** The last turn up to a time in epoch milliseconds, or -1. It places what a subagent did. */
    public int turnAt(long time) {
        return turns.reversed().stream()
                .filter(turn -> timeOf(turn).toEpochMilli() <= time)
                .findFirst()
                .map(StoredTurn::index)
                .orElse(-1);
    }

    static boolean isTyped(StoredTurn turn) {
        return turn.role() == Role.HUMAN && turn.content().length() < TYPED_LENGTH;
    }

    /** Whether the turn at a place in the list is the agent's last word before the person speaks again. */
    boolean closes(int at) {
        return turns.get(at).role() == Role.ASSISTANT
                && (at + 1 == turns.size() || turns.get(at + 1).role() == Role.HUMAN);
    }

    /** Whether a turn's exchange is known to have edited and committed nothing. */
    boolean isOnlyTalk(int turn) {
        Leads own = leads.get(turn);
        return own != null && own.onlyTalk();
    }

    /** False if a script or another agent wrote the prompts. */
    boolean isWithAPerson() {
        return session.actor().equals("human");
    }

    long length() {
        return turns.stream().mapToLong(turn -> turn.content().length()).sum();
    }

    Instant timeOf(StoredTurn turn) {
        return requireNonNullElse(turn.time(), session.startedAt());
    }

    Instant start() {
        return turns.isEmpty() ? session.startedAt() : timeOf(turns.getFirst());
    }

    public static boolean isTrunk(String branch) {
        return TRUNKS.contains(branch);
    }

    /** Empty if the session was on several branches, since a turn does not say which it was on. */
    Optional<String> onlyTopicBranch() {
        return session.branches().stream()
                .filter(branch -> session.branches().size() == 1 && !isTrunk(branch))
                .findFirst();
    }
}
