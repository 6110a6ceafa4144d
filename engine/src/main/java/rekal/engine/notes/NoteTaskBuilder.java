package rekal.engine.notes;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.reader.OwnOutput;
import rekal.capture.session.Role;
import rekal.capture.session.Titles;
import rekal.capture.text.Tokens;
import rekal.engine.core.ReadView;
import rekal.engine.share.ReadableNotes;
import rekal.engine.share.SessionTalk;
import rekal.index.link.EditCatalog;
import rekal.index.link.FileLines;
import rekal.index.link.LinkedCommit;
import rekal.index.survival.TracedLine;
import rekal.search.Provenance;
import rekal.search.statement.Splitter;
import rekal.search.statement.Statement;
import rekal.search.statement.TurnRef;

/** Divides one family's turns among the calls of a writer. No turn is in two of them. */
final class NoteTaskBuilder {
    /** Longer work goes in several calls. A writer that reads more at once skips more of it. */
    private static final int MOST_CHARACTERS = 16_000 * Tokens.CHARACTERS;

    /** Less talk than this is not worth a call, unless it comes with lines that have had none. */
    private static final int FEWEST_CHARACTERS = 200;

    /** Of a block of code in a turn. The diff has what was written. */
    private static final int LONGEST_CODE = 240;

    /** Commits that one exchange made, which only together have their whole story. */
    private record Batch(List<FamilyDiff.OfCommit> commits, Set<SessionTalk.Turn> turns, BitSet exchanges) {}

    private final ReadView view;
    private final SessionTalk talk;
    private final Set<UUID> noted;
    private final List<LinkedCommit> commits;
    private final List<EditCatalog.Member> members;

    /** {@code noted} are the record keys of the turns that a writer has read already. */
    NoteTaskBuilder(ReadView view, SessionTalk talk, Set<UUID> noted) {
        this.view = view;
        this.talk = talk;
        this.noted = noted;
        commits = view.allLinks().links().commitsOf(talk.root().number()).stream()
                .filter(commit -> talk.commits().containsKey(commit.sha()))
                .sorted(Comparator.comparingLong(LinkedCommit::authored).thenComparingLong(LinkedCommit::committed))
                .toList();
        members = view.index((snapshot, _) -> EditCatalog.members(
                snapshot, talk.members().stream().map(StoredSession::number).toList()));
    }

    /** For the wanted commits, and for the others that their exchanges made. */
    List<NoteTask> ofCommits(Predicate<LinkedCommit> wanted) {
        Set<SessionTalk.Turn> asked = commits.stream()
                .filter(wanted)
                .flatMap(commit -> turnsOf(commit).stream())
                .filter(this::isNew)
                .collect(Collectors.toSet());
        List<NoteTask> due = new ArrayList<>();
        for (Batch batch : asked.isEmpty() ? List.<Batch>of() : batches()) {
            if (!Collections.disjoint(batch.turns(), asked)) {
                due.addAll(of(batch));
            }
        }
        return due;
    }

    private List<SessionTalk.Turn> turnsOf(LinkedCommit commit) {
        return talk.commits().getOrDefault(commit.sha(), List.of());
    }

    private boolean isNew(SessionTalk.Turn turn) {
        return !noted.contains(turn.key());
    }

    /** A rebased or squashed commit has no line that an earlier one lacks, and so joins no exchanges. */
    private List<Batch> batches() {
        FamilyDiff diff = new FamilyDiff(view.repository(), members);
        List<Batch> batches = new ArrayList<>();
        Set<SessionTalk.Turn> taken = new HashSet<>();
        for (LinkedCommit commit : commits) {
            Optional<FamilyDiff.OfCommit> change = diff.of(commit);
            if (change.isEmpty()) {
                continue;
            }
            BitSet exchanges = new BitSet();
            turnsOf(commit).stream()
                    .filter(turn -> !change.get().isCopy() || !taken.contains(turn))
                    .forEach(turn -> exchanges.set(turn.exchange() + 1));
            Batch batch = batches.reversed().stream()
                    .filter(earlier -> earlier.exchanges().intersects(exchanges))
                    .findFirst()
                    .orElseGet(() -> {
                        batches.add(new Batch(new ArrayList<>(), new HashSet<>(), new BitSet()));
                        return batches.getLast();
                    });
            if (batch.commits().isEmpty() || !change.get().isCopy()) {
                batch.commits().add(change.get());
            }
            batch.exchanges().or(exchanges);
            turnsOf(commit).stream().filter(taken::add).forEach(batch.turns()::add);
        }
        return batches;
    }

    /** Each line goes to the call that has the last turn before its edit. */
    private List<NoteTask> of(Batch batch) {
        List<List<SessionTalk.Turn>> parts =
                inParts(batch.turns().stream().sorted(SessionTalk.Turn.IN_ORDER).toList());
        List<NoteTask> due = new ArrayList<>();
        for (int at = 0; at < parts.size(); at++) {
            long from = at == 0 ? Long.MIN_VALUE : startOf(parts.get(at));
            long to = at == parts.size() - 1 ? Long.MAX_VALUE : startOf(parts.get(at + 1));
            List<SessionTalk.Turn> turns =
                    parts.get(at).stream().filter(this::isNew).toList();
            List<FamilyDiff.OfCommit> own = batch.commits().stream()
                    .filter(commit ->
                            !Collections.disjoint(talk.commits().getOrDefault(commit.sha(), List.of()), turns))
                    .map(commit -> commit.writtenBetween(from, to))
                    .toList();
            boolean isWhole = turns.size() == parts.get(at).size();
            boolean hasNewLines = own.stream()
                    .anyMatch(commit -> commit.hasLines()
                            && (isWhole
                                    || talk.commits().getOrDefault(commit.sha(), List.of()).stream()
                                            .allMatch(this::isNew)));
            assign(turns, own.isEmpty() ? batch.commits().subList(0, 1) : own, hasNewLines)
                    .ifPresent(due::add);
        }
        return due;
    }

    private long startOf(List<SessionTalk.Turn> part) {
        return timeOf(part.getFirst()).toEpochMilli();
    }

    private Instant timeOf(SessionTalk.Turn turn) {
        return requireNonNullElse(turn.stored().time(), talk.root().endedAt());
    }

    List<NoteTask> ofTalk(List<SessionTalk.Turn> turns) {
        return inParts(turns).stream()
                .flatMap(part -> assign(part, List.of(), false).stream())
                .toList();
    }

    /** Whether a worktree has lines that were written among some turns, and that no commit has taken. */
    boolean hasWorkInProgress(List<SessionTalk.Turn> turns) {
        Set<Integer> places = turns.stream().map(SessionTalk.Turn::place).collect(Collectors.toSet());
        Provenance provenance = view.allLinks();
        return view
                .index((_, _) ->
                        provenance.tracker().trace(view.repository(), provenance.links(), null, List.of(members)))
                .getFirst()
                .stream()
                .filter(traced -> traced.member() != talk.root().number()
                        || places.contains(traced.edit().turn()))
                .filter(traced -> traced.lines().stream().anyMatch(line -> line.fate() == TracedLine.Fate.UNCOMMITTED))
                .anyMatch(traced -> !traced.spent()
                        && 2 * provenance.tracker().linesInAWorkTree(view.repository(), traced.edit())
                                > FileLines.distinctLines(List.of(traced.edit())));
    }

    /** A part ends before a prompt if it can, so that an exchange stays whole. */
    private static List<List<SessionTalk.Turn>> inParts(List<SessionTalk.Turn> turns) {
        List<List<SessionTalk.Turn>> parts = new ArrayList<>();
        int start = 0;
        long length = 0;
        for (int at = 0; at < turns.size(); at++) {
            SessionTalk.Turn turn = turns.get(at);
            int own = Math.min(turn.stored().content().length(), Splitter.MOST_CHARACTERS);
            boolean opens = at > 0 && turns.get(at - 1).exchange() != turn.exchange();
            if (at > start && length + own > (opens ? MOST_CHARACTERS * 3L / 4 : MOST_CHARACTERS)) {
                parts.add(turns.subList(start, at));
                start = at;
                length = 0;
            }
            length += own;
        }
        if (start < turns.size()) {
            parts.add(turns.subList(start, turns.size()));
        }
        return parts;
    }

    private Optional<NoteTask> assign(
            List<SessionTalk.Turn> turns, List<FamilyDiff.OfCommit> changes, boolean hasNewLines) {
        List<StoredNote.Citation> statements =
                turns.stream().flatMap(this::statementsOf).toList();
        int length = statements.stream()
                .mapToInt(statement -> statement.text().length())
                .sum();
        if (statements.isEmpty() || (length < FEWEST_CHARACTERS && !hasNewLines && !opensTheSession(turns))) {
            return Optional.empty();
        }
        return Optional.of(new NoteTask(
                talk.root(),
                statements,
                FamilyDiff.labelled(changes),
                ReadableNotes.among(EarlierNotes.on(changes, talk.root(), view), view),
                turns.stream().map(SessionTalk.Turn::key).collect(Collectors.toSet()),
                timeOf(turns.getLast()),
                talk.basis()));
    }

    /** Then they are no afterthought, however short. */
    private static boolean opensTheSession(List<SessionTalk.Turn> turns) {
        return turns.size() > 1 && turns.getFirst().place() == 0;
    }

    /** A summary retells turns that have had their own call. */
    private Stream<StoredNote.Citation> statementsOf(SessionTalk.Turn turn) {
        StoredTurn stored = turn.stored();
        if (stored.role() == Role.SUMMARY && stored.index() > 0) {
            return Stream.empty();
        }
        return view.splitter().split(TurnRef.of(turn.sessionId(), stored), OwnOutput.without(stored.content())).stream()
                .map(statement -> Titles.oneLine(
                        statement.form() == Statement.Form.CODE
                                ? Titles.cut(statement.text(), LONGEST_CODE)
                                : statement.text()))
                .filter(text -> !text.isBlank())
                .map(text -> new StoredNote.Citation(
                        turn.key(), turn.sessionId(), stored.index(), stored.role(), stored.time(), text));
    }
}
