package rekal.cli.ui;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.RekalException;
import rekal.capture.git.Revisions;
import rekal.cli.output.SearchText;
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
import rekal.index.link.Footprint;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.search.digest.DigestPage;
import rekal.search.digest.DigestRequest;
import rekal.search.report.Period;

/** Answers the page's questions. This JSON is the page's own, and no promise to other programs. */
record PageApi(ReadView view, ZoneId zone) {
    private static final int MOST_RESULTS = 5000;

    private record About(String name, List<String> agents) {}

    /** {@code leading} and {@code trailing} are the commits to show before and after the sessions. */
    private record SearchPage(
            SearchView found,
            List<List<List<List<Integer>>>> highlights,
            List<String> leading,
            List<String> trailing) {}

    private record Subagent(String id, String title, Instant ts, int turns) {}

    private record SessionPage(
            ConversationView conversation,
            List<DigestView.Statement> digest,
            List<CodePages.Commit> commits,
            List<Subagent> subagents) {}

    private record DigestAnswer(
            String text,
            int sessions,
            List<DigestView.Statement> statements,
            List<DigestView.Work> pieces,
            List<String> notes) {}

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
            case "file" -> code.file(id, query.get("at"));
            case "why" -> code.line(id, query.get("at"), query.get("version"), number(query, "line", 1));
            case "timeline" -> code.timeline(number(query, "limit", 100));
            case "snapshot" -> code.snapshot(id);
            case "report" ->
                ReportView.of(new Reports(view)
                        .run(
                                query.get("author"),
                                Choices.oneOf(Period.values(), query.getOrDefault("period", "quarter"), "period"),
                                null));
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
        SearchResult result = new Searcher(view)
                .search(new SearchRequest(query.getOrDefault("q", "").strip(), Mode.HYBRID, limit, filters));
        return new SearchPage(
                SearchView.of(result.withNotes(ownNotes(result.notes())), false),
                result.hits().stream()
                        .map(hit -> hit.passages().stream()
                                .map(passage -> passage.highlights().stream()
                                        .map(match -> List.of(match.start(), match.end()))
                                        .toList())
                                .toList())
                        .toList(),
                commitsOf(result, true),
                commitsOf(result, false));
    }

    private static List<String> commitsOf(SearchResult result, boolean leading) {
        return SearchText.worthReading(result).stream()
                .filter(commit -> (commit.relevance() == SearchResult.Relevance.LEADS) == leading)
                .map(SearchResult.CommitHit::commit)
                .toList();
    }

    private Object digest(Map<String, String> query) {
        Set<DigestRequest.Option> options = Stream.of(DigestRequest.Option.CORRECTIONS, DigestRequest.Option.MARKDOWN)
                .filter(option -> query.containsKey(option.name().toLowerCase(Locale.ROOT)))
                .collect(Collectors.toSet());
        DigestPage page = new Digests(view)
                .of(new DigestRequest(
                        query.get("target"),
                        query.get("about"),
                        FilterWords.of(query).parse(view.repository(), null, () -> zone),
                        null,
                        options));
        return new DigestAnswer(
                page.text(),
                page.sessions().size(),
                DigestView.Statement.allOf(page),
                page.pieces().stream().map(DigestView.Work::of).toList(),
                ownNotes(page.notes()));
    }

    /** The view's notes are shown above every page, so an answer does not repeat them. */
    private List<String> ownNotes(List<String> notes) {
        return notes.stream().filter(note -> !view.notes().contains(note)).toList();
    }

    private Object session(String id) {
        Conversation conversation = new ConversationReader(view)
                .show(new ShowRequest(id, null, 0, 0, Integer.MAX_VALUE, null, true, null))
                .orElseThrow(() -> new RekalException("no session's id starts with '" + id + "'."));
        return new SessionPage(
                ConversationView.of(
                        conversation, true, new ConversationReader(view).callDetails(conversation.session())),
                DigestView.Statement.allOf(new Digests(view)
                        .of(DigestRequest.of(conversation.session().id(), null))),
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
