package rekal.search.standing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Repository;
import rekal.capture.ledger.StoredNote;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Role;
import rekal.index.link.EditCatalog;
import rekal.index.link.FileLines;
import rekal.index.link.Links;
import rekal.index.lucene.Idf;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.IndexedTurns;
import rekal.index.lucene.NoteIndex;
import rekal.index.lucene.Prompt;
import rekal.index.lucene.RecallIndex;
import rekal.index.survival.CodeTracker;
import rekal.index.survival.TracedEdit;
import rekal.index.survival.TracedLine;
import rekal.search.quote.Quote;
import rekal.search.statement.Splitter;
import rekal.search.statement.TurnRef;

/** Gives quotes their standing at one commit. For one request, within one reading of the index. Its threads take turns. */
public final class StandingLookup {
    private final IndexSnapshot snapshot;
    private final Repository repository;
    private final Links links;
    private final CodeTracker tracker;
    private final @Nullable String commit;
    private final Map<String, Optional<Integer>> numbers = new HashMap<>();
    private final Map<Integer, SessionWork> works = new HashMap<>();
    private final Map<List<TracedEdit>, Standing> ofUncommitted = new HashMap<>();
    private final IdentityHashMap<Quote, Standing> ofQuotes = new IdentityHashMap<>();
    private final IdentityHashMap<TracedEdit, Integer> inAWorkTree = new IdentityHashMap<>();
    private @Nullable Idf idf;
    private @Nullable Redactor redactor;

    /** {@code commit} is null for the caller's HEAD. */
    public StandingLookup(
            IndexSnapshot snapshot, Repository repository, Links links, CodeTracker tracker, @Nullable String commit) {
        this.snapshot = snapshot;
        this.repository = repository;
        this.links = links;
        this.tracker = tracker;
        this.commit = commit;
    }

    /** Reads what is needed for some sessions in one go, which is quicker than one by one. */
    public synchronized void prepare(List<String> sessionIds) throws IOException {
        Set<Integer> heads = new LinkedHashSet<>();
        for (String id : sessionIds) {
            numberOf(id).map(snapshot.families()::root).ifPresent(heads::add);
        }
        read(heads);
    }

    /** For a quote of a session's turn, with the claim that its own labels make. */
    public synchronized Standing of(Quote quote) throws IOException {
        Standing standing = ofQuotes.get(quote);
        if (standing == null) {
            standing = of(quote, Claim.of(quote));
            ofQuotes.put(quote, standing);
        }
        return standing;
    }

    /**
     * A note is about its lines, or else about those of the last statement that it cites. A later writer's word that it is
     * replaced counts only if git agrees that some of those lines are gone.
     */
    public synchronized Standing of(StoredNote note, Splitter splitter) throws IOException {
        Optional<Integer> head = numberOf(note.sessionId());
        Standing own = ofItsOwn(note, head, splitter);
        NoteIndex notes = new NoteIndex(snapshot);
        if (note.kind() == StoredNote.Kind.GOAL
                && own.state() == Standing.State.REPLACED
                && head.isPresent()
                && !notes.isReplaced(note)) {
            // A goal outlives any one way to reach it.
            for (StoredNote other : notes.of(head.get())) {
                boolean servesIt = other.call().equals(note.call())
                        && other.kind() == StoredNote.Kind.DECISION
                        && !other.lines().isEmpty();
                if (servesIt && ofItsOwn(other, head, splitter).state() == Standing.State.STANDS) {
                    return Standing.of(Standing.State.STANDS);
                }
            }
        }
        return own;
    }

    private Standing ofItsOwn(StoredNote note, Optional<Integer> head, Splitter splitter) throws IOException {
        StoredNote.Citation cited = note.cites().getLast();
        TurnRef turn = new TurnRef(cited.sessionId(), cited.turn(), cited.role(), cited.time());
        Quote quote = Quote.ofText(splitter, turn, note.text());
        Optional<Subject> subject =
                head.isEmpty() ? Optional.empty() : Subject.ofLines(note.lines(), workOf(head.get()));
        Optional<String> remover =
                subject.flatMap(lines -> Tally.of(lines.edits()).remover());
        return remover.isPresent() && new NoteIndex(snapshot).isReplaced(note)
                ? replacedIn(remover.get())
                : of(quote, Claim.of(note.kind()), subject);
    }

    public synchronized Standing of(Quote quote, Claim claim) throws IOException {
        return of(quote, claim, Optional.empty());
    }

    private Standing of(Quote quote, Claim claim, Optional<Subject> known) throws IOException {
        TurnRef turn = quote.turn();
        Optional<Integer> member = numberOf(turn.source());
        if (member.isEmpty()) {
            return Standing.UNKNOWN;
        }
        SessionWork work = workOf(member.get());
        int exchange = work.exchangeOf(
                member.get(),
                turn.index(),
                requireNonNullElse(turn.time(), Instant.EPOCH).toEpochMilli());
        LaterWork later = new LaterWork(work, exchange);
        Optional<Standing> settled = switch (claim) {
            case DESIGN -> Optional.empty();
            case REJECTION -> later.bringingBack().or(() -> Optional.of(Standing.of(Standing.State.STANDS)));
            case OPEN_END -> later.dealingWith(termsOf(quote));
        };
        if (settled.isPresent()) {
            return named(settled.get());
        }
        return named(
                byItsLines(quote, known.isPresent() ? known.get() : subjectOf(turn, member.get(), exchange, work)));
    }

    /** For what was said of code that is known to be gone. */
    public synchronized Standing replacedIn(String commit) {
        return named(Standing.replacedIn(Optional.of(commit)));
    }

    /** A commit's subject may repeat a secret that was kept out of the conversation, or forgotten. */
    private Standing named(Standing standing) {
        String replacing = standing.commit();
        if (replacing == null) {
            return standing;
        }
        redactor = redactor == null ? Redactor.forShowing(repository) : redactor;
        return standing.withSubject(redactor.redact(tracker.subjectOf(repository, replacing)));
    }

    /** Talk that no edit of its own session follows may have led to a plan, and that to edits here or in another session. */
    private Subject subjectOf(TurnRef turn, int member, int exchange, SessionWork work) throws IOException {
        Subject own = Subject.of(turn, member, exchange, work);
        if (own.tie() != Subject.Tie.NEAR && !own.edits().isEmpty()) {
            return own;
        }
        for (Prompt plan : turn.role() == Role.SUMMARY ? List.<Prompt>of() : work.plansFrom(exchange)) {
            List<IndexedTurns.TurnOf> places = new ArrayList<>();
            places.add(new IndexedTurns.TurnOf(work.head(), plan.turn(), plan.time()));
            places.addAll(new IndexedTurns(snapshot).copiesOf(work.head(), plan));
            for (IndexedTurns.TurnOf place : places) {
                SessionWork doer = workOf(place.session());
                List<TracedEdit> edits = doer.carryingOut(place.turn(), place.time());
                if (!edits.isEmpty()) {
                    boolean isPlanning = work.exchangeOf(work.head(), plan.turn(), plan.time()) <= exchange + 1;
                    return new Subject(doer, edits, isPlanning ? Subject.Tie.LED_TO : Subject.Tie.NEAR);
                }
            }
        }
        return own;
    }

    private Standing byItsLines(Quote quote, Subject subject) throws IOException {
        Tally tally = LineVote.of(subject, quote, () -> termsOf(quote));
        Optional<TracedLine.Fate> fate = tally.outcome();
        if (fate.isEmpty()) {
            return Standing.UNKNOWN;
        }
        return switch (fate.get()) {
            case ALIVE -> Standing.of(Standing.State.STANDS);
            case REMOVED -> Standing.replacedIn(tally.remover());
            case UNMERGED -> Standing.of(Standing.State.IN_PROGRESS);
            case UNCOMMITTED -> {
                if (!ofUncommitted.containsKey(subject.edits())) {
                    ofUncommitted.put(subject.edits(), Standing.of(stateOfUncommitted(subject)));
                }
                yield requireNonNull(ofUncommitted.get(subject.edits()));
            }
        };
    }

    private Standing.State stateOfUncommitted(Subject subject) throws IOException {
        int missing = 0;
        int passedOver = 0;
        for (TracedEdit traced : subject.edits()) {
            int count = uncommittedLines(traced);
            missing += count;
            passedOver += traced.spent() ? count : 0;
        }
        if (commit == null && areMostInAWorkTree(subject.edits(), missing)) {
            return Standing.State.IN_PROGRESS;
        }
        if (!links.isComplete()) {
            // Any commit that is still to be read may have had them.
            return Standing.State.NOT_IN_HEAD;
        }
        return passedOver * 2 > missing || isInThisClone(subject.work().head())
                ? Standing.State.NEVER_LANDED
                : Standing.State.NOT_IN_THIS_CLONE;
    }

    private static int uncommittedLines(TracedEdit traced) {
        return (int) traced.lines().stream()
                .filter(line -> line.fate() == TracedLine.Fate.UNCOMMITTED)
                .count();
    }

    /** Each look at the worktrees asks the file system, so it stops once the other edits cannot change the answer. */
    private boolean areMostInAWorkTree(List<TracedEdit> edits, int uncommitted) {
        int found = 0;
        int unseen = uncommitted;
        for (TracedEdit traced : edits) {
            if (found * 2 > uncommitted || (found + unseen) * 2 <= uncommitted) {
                break;
            }
            int count = uncommittedLines(traced);
            if (count > 0) {
                // A worktree has the lines that are committed too.
                int committed = FileLines.distinctLines(List.of(traced.edit())) - count;
                int all = inAWorkTree.computeIfAbsent(traced, _ -> tracker.linesInAWorkTree(repository, traced.edit()));
                found += Math.max(0, all - committed);
                unseen -= count;
            }
        }
        return found * 2 > uncommitted;
    }

    /**
     * Whether the clone would have a session's code if that had been kept. What a teammate has not pushed cannot be told from what
     * they dropped.
     */
    public synchronized boolean isInThisClone(int session) throws IOException {
        return !new RecallIndex(snapshot).isSynced(session)
                && tracker.isInThisClone(repository, snapshot.session(session), snapshot.work(session));
    }

    private QuoteTerms termsOf(Quote quote) {
        idf = idf == null ? new Idf(snapshot) : idf;
        return new QuoteTerms(quote, idf);
    }

    private Optional<Integer> numberOf(String sessionId) throws IOException {
        if (!numbers.containsKey(sessionId)) {
            numbers.put(sessionId, snapshot.numberOf(sessionId));
        }
        return requireNonNull(numbers.get(sessionId));
    }

    synchronized SessionWork workOf(int member) throws IOException {
        int head = snapshot.families().root(member);
        read(List.of(head));
        return requireNonNull(works.get(head));
    }

    private void read(Collection<Integer> heads) throws IOException {
        List<List<EditCatalog.Member>> families = new ArrayList<>();
        for (int head : heads) {
            if (!works.containsKey(head)) {
                families.add(EditCatalog.members(snapshot, snapshot.families().group(head)));
            }
        }
        List<List<TracedEdit>> traced =
                families.isEmpty() ? List.of() : tracker.trace(repository, links, commit, families);
        for (int at = 0; at < families.size(); at++) {
            int head = families.get(at).getFirst().number();
            works.put(head, new SessionWork(head, new IndexedTurns(snapshot).promptsOf(head), traced.get(at)));
        }
    }
}
