package rekal.engine.digest;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.ledger.NotedTurns;
import rekal.capture.redact.Redactor;
import rekal.engine.core.ReadView;
import rekal.engine.notes.NoteScope;
import rekal.index.lucene.RecallIndex;
import rekal.search.Filters;
import rekal.search.Provenance;
import rekal.search.digest.DigestPage;
import rekal.search.digest.DigestRequest;
import rekal.search.digest.Digester;
import rekal.search.digest.LaterCommits;
import rekal.search.digest.Outline;
import rekal.search.digest.ReviewSummary;
import rekal.search.digest.TurnRange;

/** Answers a request for a digest. */
public record Digests(ReadView view) {
    public DigestPage of(DigestRequest request) {
        TurnRangeFinder finder = new TurnRangeFinder(view, request);
        TurnRangeFinder.Found found = finder.find();
        OutlineFinder.Found work = found.work();
        if (found.ranges().isEmpty() && work.outline().get().listed().isEmpty()) {
            return DigestPage.none(found.notes());
        }
        boolean markdown = request.has(DigestRequest.Option.MARKDOWN);
        List<String> notes = new ArrayList<>(found.notes());
        notes.addAll(work.notes());
        if (markdown && !found.ofCommits()) {
            notes.add("this may quote turns that 'rekal push' would not share. Read it before you pass it on.");
        }
        Digester digester = new Digester(
                subjectOf(request, work.title()),
                markdown && !found.ofCommits() ? redacted(found.ranges()) : found.ranges(),
                work.outline(),
                request,
                view.splitter());
        StandingJudge judging = new StandingJudge(view, digester, work);
        if (request.has(DigestRequest.Option.OPEN)) {
            List<TurnRange> sessions = finder.wholeSessionsOf(found.ranges());
            LaterCommits later = new LaterCommitReader(view).since(sessions, work.end());
            return judging.lendTo(judge -> digester.openEnds(judge, sessions, later))
                    .noting(notes);
        }
        return judging.lendTo(digester::page).noting(notes);
    }

    /**
     * What a reviewer must know of the talk behind some commits. It has only what a push of them would share.
     *
     * @param range such as {@code main..topic}, or one commit with all that it merged
     * @throws rekal.capture.RekalException if it names no commits of this repository
     */
    public ReviewSummary forReview(String range) {
        DigestRequest request =
                new DigestRequest(range, null, Filters.NONE, null, Set.of(DigestRequest.Option.MARKDOWN));
        view.captureNewTurns("watch");
        Provenance provenance = view.allLinksWith(TurnRangeFinder.commitsOf(view.repository(), range));
        TurnRangeFinder.Found found = new TurnRangeFinder(view, request, provenance::links).findCommits(range);
        if (found.ranges().isEmpty()) {
            // A change that no session made is nothing to warn of.
            return ReviewSummary.NONE;
        }
        Digester digester =
                new Digester(found.work().title(), found.ranges(), found.work().outline(), request, view.splitter());
        return new StandingJudge(view, digester, found.work())
                .lendAsOfTheEnd(provenance, digester::review)
                .noting(found.notes());
    }

    /** The work that a digest stands for, whether or not it has notes yet. Empty if no recorded turn fits the request. */
    public List<NoteScope> workOf(DigestRequest request) {
        TurnRangeFinder.Found found = new TurnRangeFinder(view, request).find();
        Set<String> sessions =
                found.ranges().stream().map(range -> range.session().id()).collect(Collectors.toSet());
        Set<String> commits = found.commits();
        if (commits == null && request.filters().file() != null && !request.has(DigestRequest.Option.CORRECTIONS)) {
            // The sessions that edited a file may have done much else.
            commits = found.ranges().stream()
                    .flatMap(range -> range.leads().values().stream())
                    .flatMap(leads -> Stream.ofNullable(leads.likeliest()))
                    .collect(Collectors.toSet());
        }
        Instant since = requireNonNullElse(request.filters().since(), Instant.MIN);
        return sessions.isEmpty() ? List.of() : List.of(new NoteScope(commits, sessions, since));
    }

    /** Whether a page has no note, and tells of work of this clone's own that no writer has read. */
    public boolean lacksNotes(DigestPage page) {
        if (page.hasNotes() || page.points().isEmpty() || page.sessions().isEmpty()) {
            return false;
        }
        Map<String, Set<Integer>> noted = view.ledger(ledger -> new NotedTurns(ledger).of(page.sessions(), Set.of()));
        return view.index((snapshot, _) -> {
            Set<Integer> synced = new RecallIndex(snapshot).synced();
            for (String id : page.sessions()) {
                Set<Integer> read = noted.get(id);
                boolean unread = read == null || !read.containsAll(page.turnsOf(id));
                if (unread
                        && snapshot.numberOf(id)
                                .filter(number -> !synced.contains(number))
                                .isPresent()) {
                    return true;
                }
            }
            return false;
        });
    }

    /** The usual page of some turns of one session. */
    public DigestPage of(TurnRange turns, int tokens) {
        DigestRequest request = DigestRequest.of(turns.session().id(), tokens);
        Digester digester =
                new Digester("", new RangeNotes(view).addTo(List.of(turns)), Outline::none, request, view.splitter());
        return new StandingJudge(view, digester, OutlineFinder.Found.none()).lendTo(digester::page);
    }

    /** Redacts them again, since today's rules may find more than those at the time of capture. */
    private List<TurnRange> redacted(List<TurnRange> ranges) {
        Redactor redactor = Redactor.of(view.repository());
        return ranges.stream().map(range -> range.rewritten(redactor::redact)).toList();
    }

    private String subjectOf(DigestRequest request, String branch) {
        Filters filters = request.filters();
        String target = request.target();
        return Stream.of(
                        request.has(DigestRequest.Option.CORRECTIONS) ? "corrections" : null,
                        request.has(DigestRequest.Option.OPEN) ? "open ends" : null,
                        target != null && target.contains("..") ? target : null,
                        branch.isEmpty() ? null : branch,
                        request.about() == null ? null : "about " + request.about(),
                        filters.file(),
                        filters.branch() == null ? null : "branch " + filters.branch(),
                        filters.author() == null ? null : "by " + filters.author(),
                        filters.since() == null ? null : "since " + dayOf(filters.since()),
                        filters.until() == null ? null : "until " + dayOf(filters.until()))
                .filter(Objects::nonNull)
                .collect(Collectors.joining(", "));
    }

    private String dayOf(Instant time) {
        return time.equals(Instant.MIN) || time.equals(Instant.MAX)
                ? "any time"
                : LocalDate.ofInstant(time, view.repository().environment().zone())
                        .toString();
    }
}
