package rekal.engine.digest;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.AsyncTask;
import rekal.capture.Limit;
import rekal.capture.RekalException;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.capture.git.Revisions;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.engine.core.ReadView;
import rekal.engine.search.Searcher;
import rekal.engine.share.CommitTurns;
import rekal.engine.show.ConversationReader;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.search.digest.DigestRequest;
import rekal.search.digest.TurnRange;

/** Finds the turns that a digest stands for: those of a session, of some commits, or of all sessions that pass the filters. For one request. */
final class TurnRangeFinder {
    /**
     * @param work git's pieces of work for the same commits or the same time
     * @param notes with no range, one says why
     * @param commits those that were asked for; null if the turns were chosen in another way
     */
    record Found(
            List<TurnRange> ranges,
            OutlineFinder.Found work,
            List<String> notes,
            @Nullable Set<String> commits) {
        /** Whether they are the turns behind commits, which sharing's rules have checked if they are to be passed on. */
        boolean ofCommits() {
            return commits != null;
        }
    }

    private final ReadView view;
    private final DigestRequest request;
    private final Supplier<Links> links;
    private final List<String> notes = new ArrayList<>();

    TurnRangeFinder(ReadView view, DigestRequest request) {
        this(view, request, () -> view.allLinks().links());
    }

    /** Statements are filed under the commits that {@code links} has. */
    TurnRangeFinder(ReadView view, DigestRequest request, Supplier<Links> links) {
        this.view = view;
        this.links = links;
        this.request = request;
    }

    Found find() {
        if (request.about() != null && request.about().isBlank()) {
            throw new RekalException("the topic is empty. Give a few words, as for a search.");
        }
        String target =
                request.target() != null ? request.target() : request.filters().commit();
        if (target == null) {
            return ofFilters();
        }
        Optional<Narrowing> narrowing =
                isNarrowed() ? Optional.of(Narrowing.of(view, request, notes::add)) : Optional.empty();
        Predicate<StoredSession> passes =
                session -> narrowing.map(each -> each.passes(session)).orElse(true);
        UnaryOperator<List<TurnRange>> narrow =
                whole -> narrowing.map(each -> each.applyTo(whole)).orElse(whole);
        if (target.contains("..")
                || new Revisions(view.repository())
                        .commitRatherThanSession(target)
                        .isPresent()) {
            return ofCommits(target, passes, narrow);
        }
        List<TurnRange> whole = new ConversationReader(view)
                        .whole(target)
                        .filter(found -> passes.test(found.session()))
                        .map(found -> TurnRange.of(found.session(), found.labelledTurns()))
                        .stream()
                        .toList();
        return ofSessions(narrow.apply(new RangeNotes(view).addTo(whole)), target, OutlineFinder.Found.none());
    }

    /** For a target that must not be taken for a session, whose turns no rule of sharing would check. */
    Found findCommits(String target) {
        return ofCommits(target, _ -> true, UnaryOperator.identity());
    }

    /** The sessions of some ranges, each with all its turns and notes. */
    List<TurnRange> wholeSessionsOf(List<TurnRange> ranges) {
        return request.target() == null && !isNarrowed()
                ? ranges
                : new RangeNotes(view)
                        .addTo(read(ranges.stream().map(TurnRange::session).toList()));
    }

    private boolean isNarrowed() {
        return request.about() != null || !request.filters().equals(Filters.NONE);
    }

    /** Whether nothing but a time was given. */
    private boolean isOfATime() {
        Filters filters = request.filters();
        return request.target() == null
                && request.about() == null
                && filters.equals(Filters.NONE.between(filters.since(), filters.until()));
    }

    private Found ofFilters() {
        Narrowing narrowing = Narrowing.of(view, request, notes::add);
        Filters filters = request.filters();
        Instant first = narrowing.sessions().stream()
                .map(StoredSession::startedAt)
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
        Instant since = requireNonNullElse(filters.since(), isOfATime() ? Instant.EPOCH : first);
        AsyncTask<OutlineFinder.Found> work = startOutline(
                isOfATime(),
                finder -> request.isOfOneMatter() ? OutlineFinder.Found.none() : finder.ofTime(since, filters.until()));
        List<TurnRange> whole = new RangeNotes(view).addTo(read(narrowing.sessions()));
        return ofSessions(narrowing.applyTo(whole), "", work.result());
    }

    /** Git is read while the ledger is. */
    private AsyncTask<OutlineFinder.Found> startOutline(
            boolean listed, Function<OutlineFinder, OutlineFinder.Found> finding) {
        return AsyncTask.start(() -> finding.apply(
                new OutlineFinder(view.repository(), view.splitter(), listed && !request.isOfOneMatter())));
    }

    private Found ofSessions(List<TurnRange> ranges, String target, OutlineFinder.Found work) {
        if (ranges.isEmpty()) {
            notes.add(absence(target));
        }
        Predicate<LinkedCommit> notEarlier = commit -> Filters.NONE
                .between(request.filters().since(), null)
                .includes(Instant.ofEpochMilli(Math.max(commit.authored(), commit.committed())));
        return new Found(target.isEmpty() ? withWorkDone(ranges, work, notEarlier, false) : ranges, work, notes, null);
    }

    private Found ofCommits(String target, Predicate<StoredSession> passes, UnaryOperator<List<TurnRange>> narrow) {
        Optional<String> single = new Revisions(view.repository()).commit(target);
        List<String> named = commitsOf(view.repository(), target);
        boolean leaves = request.has(DigestRequest.Option.MARKDOWN);
        boolean whole = request.filters().equals(Filters.NONE);
        AsyncTask<OutlineFinder.Found> reading =
                startOutline(whole, finder -> finder.ofCommits(named, single.isPresent(), leaves));
        CommitTurns.Found found =
                CommitTurns.behind(target, leaves ? CommitTurns.Use.PASSING_ON : CommitTurns.Use.READING, passes, view);
        if (found.commits().isEmpty()) {
            notes.add("the range '" + target
                    + "' has no commits. For a branch that is merged already, give its merge commit.");
        } else if (found.sessions().isEmpty() && found.commits().size() > 1 && !isNarrowed()) {
            notes.add(
                    "no recorded session made any of the " + found.commits().size() + " commits of '" + target + "'.");
        }
        List<TurnRange> ranges = narrow.apply(rangesOf(found));
        if (ranges.isEmpty() && notes.isEmpty()) {
            notes.add(absence(target));
        }
        // Of one commit with no session there is no more to tell than git does.
        boolean nothing = ranges.isEmpty() && single.isPresent() && named.size() == 1;
        OutlineFinder.Found work = reading.result();
        Set<String> commits = Set.copyOf(named);
        return new Found(
                withWorkDone(ranges, work, commit -> commits.contains(commit.sha()), true),
                nothing ? OutlineFinder.Found.none() : work,
                notes,
                commits);
    }

    /** Those of a range, or a commit with all that it merged. */
    static List<String> commitsOf(Repository repository, String target) {
        History history = new History(repository);
        return new Revisions(repository)
                .commit(target)
                .map(history::withMerged)
                .or(() -> history.range(target))
                .orElseThrow(() -> new RekalException(
                        "'" + target + "' is not a range of this repository's commits. Try main..topic."));
    }

    private List<TurnRange> rangesOf(CommitTurns.Found found) {
        Map<String, Predicate<StoredNote>> allowed = new HashMap<>();
        found.sessions().forEach(told -> allowed.put(told.session().id(), told.allows()));
        List<TurnRange> ranges = found.sessions().stream()
                .map(told -> TurnRange.of(told.session(), told.title(), told.turns()))
                .toList();
        return new RangeNotes(view)
                .addTo(
                        ranges,
                        note -> allowed.getOrDefault(note.sessionId(), _ -> false)
                                .test(note),
                        notes::add);
    }

    private List<TurnRange> withWorkDone(
            List<TurnRange> ranges, OutlineFinder.Found work, Predicate<LinkedCommit> inQuestion, boolean only) {
        return ranges.isEmpty() || request.has(DigestRequest.Option.CORRECTIONS)
                ? ranges
                : new WorkDoneLookup(view, links.get(), work.unmerged()).addTo(ranges, inQuestion, only);
    }

    private List<TurnRange> read(Collection<StoredSession> sessions) {
        if (sessions.stream().mapToLong(StoredSession::turnCount).sum() > Limit.DIGEST.most()) {
            throw new RekalException("these sessions are past the limit of " + Limit.DIGEST.description()
                    + ". Narrow them, as with --since.");
        }
        Map<String, List<StoredTurn>> turns = sessions.isEmpty()
                ? Map.of()
                : view.ledger(ledger -> new Sessions(ledger)
                        .turns(sessions.stream().collect(Collectors.toMap(StoredSession::id, _ -> 0))));
        return sessions.stream()
                .map(session -> TurnRange.of(session, turns.getOrDefault(session.id(), List.of())))
                .toList();
    }

    /** Says why no turn was found. {@code target} is empty if none was given. */
    private String absence(String target) {
        if (!target.isEmpty() && !isNarrowed()) {
            return "no recorded session for '" + target + "'. 'rekal search' lists the newest.";
        }
        List<SearchResult.Hit> newest = new Searcher(view)
                .search(new SearchRequest("", Mode.KEYWORD, 1, Filters.NONE))
                .hits();
        if (newest.isEmpty()) {
            return "nothing has been captured here yet. Work with a coding agent in this repository, then commit.";
        }
        if (isOfATime()) {
            ZoneId zone = view.repository().environment().zone();
            return "no sessions then; the newest is of "
                    + LocalDate.ofInstant(newest.getFirst().session().endedAt(), zone) + ".";
        }
        return "no recorded turn fits all that was asked for. Try fewer filters, or other words.";
    }
}
