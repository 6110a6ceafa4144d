package rekal.cli.ui;

import java.time.Instant;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.Revisions;
import rekal.capture.ledger.StoredSession;
import rekal.cli.output.SearchAdvice;
import rekal.cli.output.SearchText;
import rekal.cli.output.SessionText;
import rekal.cli.request.Choices;
import rekal.cli.request.FilterWords;
import rekal.cli.view.ConversationView;
import rekal.cli.view.DigestView;
import rekal.cli.view.ReportView;
import rekal.cli.view.SearchView;
import rekal.engine.agents.KnownAgents;
import rekal.engine.core.ReadView;
import rekal.engine.digest.Digests;
import rekal.engine.report.Reports;
import rekal.engine.search.Searcher;
import rekal.engine.show.Conversation;
import rekal.engine.show.ConversationReader;
import rekal.engine.show.ShowRequest;
import rekal.engine.source.Sources;
import rekal.engine.source.WorkTreeFiles;
import rekal.index.link.CodeStatus;
import rekal.index.link.Footprint;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.search.digest.DigestPage;
import rekal.search.digest.DigestRequest;
import rekal.search.report.Period;
import rekal.search.report.Report;

/** Answers the page's questions. This JSON is the page's own, and no promise to other programs. */
record PageApi(ReadView view, ZoneId zone) {
    private static final int MOST_RESULTS = 5000;

    private record About(String name, List<String> agents) {}

    /**
     * A search's results.
     *
     * @param noteHighlights for each result, the query's words in its first note
     * @param made for each result, the commit that its best quote led to
     * @param leading the commits to show before the sessions
     * @param trailing those to show after them
     * @param advice what to try, if nothing was found
     */
    private record SearchPage(
            SearchView found,
            List<List<List<List<Integer>>>> highlights,
            List<List<List<Integer>>> noteHighlights,
            List<List<String>> made,
            List<FoundCommit> leading,
            List<FoundCommit> trailing,
            @Nullable String advice) {}

    private record FoundCommit(String sha, String author) {}

    private record Subagent(String id, String title, Instant ts, int turns) {}

    /** {@code fate} tells what became of its code, and {@code present} are those of its files that the page can open. */
    private record SessionPage(
            ConversationView conversation,
            @Nullable String fate,
            List<String> present,
            List<DigestLine> digest,
            List<CodePages.Commit> commits,
            List<Subagent> subagents) {}

    private record DigestAnswer(
            String text, int sessions, List<DigestLine> lines, List<DigestView.Work> pieces, List<String> notes) {}

    /** {@code present} are those of its files that the page can open. */
    private record ReportPage(ReportView report, @Nullable String branch, List<String> present) {}

    Object answer(String question, Map<String, String> query) {
        String id = query.getOrDefault("id", "");
        CodePages code = new CodePages(view);
        return switch (question) {
            case "about" -> new About(new WorkTreeFiles(view.repository()).name(), KnownAgents.sources());
            case "search" -> search(query, Math.min(number(query, "limit", 20), MOST_RESULTS));
            case "digest" -> digest(query);
            case "session" -> session(id);
            case "commit" -> code.commit(new Revisions(view.repository()).requireCommit(id));
            case "merged" -> code.merged(new Revisions(view.repository()).requireCommit(id));
            case "files" -> new WorkTreeFiles(view.repository()).files();
            case "file" -> code.file(id, query.get("at"), query.get("snapshot"));
            case "why" -> code.line(id, query.get("at"), query.get("version"), number(query, "line", 1));
            case "timeline" -> code.timeline(number(query, "limit", 100));
            case "snapshot" -> code.snapshot(id);
            case "report" -> report(query);
            default -> throw new RekalException("there is no such view.");
        };
    }

    private static int number(Map<String, String> query, String name, int otherwise) {
        String given = query.getOrDefault(name, Integer.toString(otherwise)).strip();
        if (!given.matches("[1-9]\\d{0,8}")) {
            throw new RekalException(name + " is a number from 1 on; not '" + given + "'.");
        }
        return Integer.parseInt(given);
    }

    private Object search(Map<String, String> query, int limit) {
        Filters filters = FilterWords.of(query).parse(view.repository(), null, () -> zone);
        SearchRequest request = new SearchRequest(query.getOrDefault("q", "").strip(), Mode.HYBRID, limit, filters);
        SearchResult result = new Searcher(view).search(request);
        return new SearchPage(
                SearchView.of(result.withNotes(ownNotes(result.notes())), false),
                result.hits().stream()
                        .map(hit -> hit.passages().stream()
                                .map(passage -> rangesOf(passage.highlights()))
                                .toList())
                        .toList(),
                result.hits().stream()
                        .map(hit -> rangesOf(
                                hit.notes().isEmpty()
                                        ? List.of()
                                        : hit.notes().getFirst().highlights()))
                        .toList(),
                result.hits().stream()
                        .map(hit -> hit.footprint().commitAfter(hit.time()).map(Footprint.Made::sha).stream()
                                .toList())
                        .toList(),
                commitsOf(result, true),
                commitsOf(result, false),
                result.isEmpty() ? SearchAdvice.of(view, request, zone) : null);
    }

    private static List<List<Integer>> rangesOf(List<SearchResult.Highlight> highlights) {
        return highlights.stream()
                .map(match -> List.of(match.start(), match.end()))
                .toList();
    }

    private static List<FoundCommit> commitsOf(SearchResult result, boolean leading) {
        return SearchText.worthReading(result).stream()
                .filter(commit -> (commit.relevance() == SearchResult.Relevance.LEADS) == leading)
                .map(commit -> new FoundCommit(commit.commit(), commit.author()))
                .toList();
    }

    private Object digest(Map<String, String> query) {
        Set<DigestRequest.Option> options = EnumSet.noneOf(DigestRequest.Option.class);
        String list = query.get("list");
        if (list != null) {
            options.add(Choices.oneOf(
                    new DigestRequest.Option[] {DigestRequest.Option.CORRECTIONS, DigestRequest.Option.OPEN},
                    list,
                    "list"));
        }
        if (query.containsKey("markdown")) {
            options.add(DigestRequest.Option.MARKDOWN);
        }
        DigestPage page = new Digests(view)
                .of(new DigestRequest(
                        query.get("target"),
                        query.get("about"),
                        FilterWords.of(query).parse(view.repository(), null, () -> zone),
                        query.containsKey("budget") ? number(query, "budget", 1) : null,
                        options));
        return new DigestAnswer(
                page.text(),
                page.sessions().size(),
                DigestLine.allOf(page),
                page.pieces().stream()
                        // The budget has left the others out of the text, and a note counts them.
                        .filter(piece -> page.text().contains(piece.name()))
                        .map(DigestView.Work::of)
                        .toList(),
                ownNotes(page.notes()));
    }

    private Object report(Map<String, String> query) {
        Report report = new Reports(view)
                .run(
                        query.get("author"),
                        Choices.oneOf(Period.values(), query.getOrDefault("period", "quarter"), "period"),
                        null);
        Report.Figures total = report.total();
        List<String> paths = Stream.concat(
                        Stream.concat(total.discussed().stream(), total.reworked().stream())
                                .map(Report.Ranked::path),
                        total.critical().stream().map(Report.Critical::path))
                .toList();
        return new ReportPage(
                ReportView.of(report),
                new Sources(view.repository()).branch().orElse(null),
                new WorkTreeFiles(view.repository()).among(paths));
    }

    /** The view's notes are shown above every page, so an answer does not repeat them. */
    private List<String> ownNotes(List<String> notes) {
        return notes.stream().filter(note -> !view.notes().contains(note)).toList();
    }

    private Object session(String id) {
        ConversationReader reader = new ConversationReader(view);
        Conversation conversation = reader.show(new ShowRequest(id, null, 0, 0, Integer.MAX_VALUE, null, true, null))
                .orElseThrow(() -> new RekalException("no session's id starts with '" + id + "'."));
        StoredSession session = conversation.session();
        CodeStatus code = conversation.footprint().code();
        return new SessionPage(
                ConversationView.of(conversation, true, reader.callDetails(session)),
                code == null ? null : SessionText.of(code, () -> reader.isInThisClone(session)),
                new WorkTreeFiles(view.repository()).among(session.files()),
                DigestLine.allOf(new Digests(view).of(DigestRequest.of(session.id(), null))),
                new Sources(view.repository())
                                .commits(conversation.footprint().commits().stream()
                                        .map(Footprint.Made::sha)
                                        .toList())
                                .stream()
                                .map(CodePages.Commit::of)
                                .toList(),
                conversation.subagents().stream()
                        .map(subagent -> new Subagent(
                                subagent.id(), subagent.title(), subagent.startedAt(), subagent.turnCount()))
                        .toList());
    }
}
