package rekal.cli.ui;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.cli.request.FilterWords;
import rekal.cli.view.ConversationView;
import rekal.cli.view.DiffView;
import rekal.cli.view.DigestView;
import rekal.cli.view.LogView;
import rekal.cli.view.ReportView;
import rekal.cli.view.SearchView;
import rekal.cli.view.SnapshotView;
import rekal.cli.view.WhyView;
import rekal.engine.Rekal;
import rekal.engine.recall.Conversation;
import rekal.engine.recall.ShowRequest;
import rekal.engine.recall.Sources;
import rekal.engine.snapshot.Difference;
import rekal.engine.snapshot.Frozen;
import rekal.index.link.Footprint;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.search.digest.DigestPage;
import rekal.search.digest.DigestRequest;
import rekal.search.report.Period;
import rekal.search.why.WhyRequest;

/** Answers the page's questions. This JSON is the page's own, and no promise to other programs. */
record PageApi(Rekal rekal, ZoneId zone) {
    private static final int MAX_PATCH = 1 << 20;
    private static final int MAX_LIMIT = 5000;
    private static final int LINE_SESSIONS = 4;

    private record About(String name, List<String> agents) {}

    private record SearchPage(SearchView found, List<List<List<List<Integer>>>> highlights) {}

    private record Subagent(String id, String title, Instant ts, int turns) {}

    private record SessionPage(
            ConversationView conversation,
            List<DigestView.Statement> digest,
            List<Commit> commits,
            List<Subagent> subagents) {}

    private record DigestAnswer(String text, int sessions, List<DigestView.Statement> statements, List<String> notes) {}

    private record Commit(String sha, String author, Instant ts, String subject, String body) {}

    private record PatchText(String text, boolean cut) {}

    private record CommitPage(Commit commit, WhyView why, PatchText patch) {}

    private record FilePage(WhyView why, String text) {}

    private record TimelinePage(List<Commit> commits, LogView log, List<SnapshotView> snapshots) {}

    private record SnapshotPage(SnapshotView snapshot, DiffView difference, PatchText patch) {}

    Object answer(String question, Map<String, String> query) {
        String id = query.getOrDefault("id", "");
        int limit = Math.clamp(Integer.parseInt(query.getOrDefault("limit", "20")), 1, MAX_LIMIT);
        return switch (question) {
            case "about" -> new About(rekal.sources().name(), Rekal.agents());
            case "search" -> search(query, limit);
            case "digest" -> digest(query);
            case "session" -> session(id);
            case "commit" -> commit(rekal.commit(id));
            case "files" -> rekal.sources().files();
            case "file" -> file(id);
            case "why" ->
                why(rekal.sources().file(id) + ":" + Integer.parseInt(query.getOrDefault("line", "1")), LINE_SESSIONS);
            case "timeline" -> timeline(limit);
            case "snapshot" -> snapshot(id);
            case "report" ->
                ReportView.of(rekal.reports(null)
                        .run(
                                query.get("author"),
                                Period.valueOf(
                                        query.getOrDefault("period", "quarter").toUpperCase(Locale.ROOT)),
                                null,
                                Progress.NONE));
            default -> throw new RekalException("there is no such view.");
        };
    }

    private Object search(Map<String, String> query, int limit) {
        Filters filters = FilterWords.of(query).parse(rekal, null, () -> zone);
        SearchResult result = rekal.search(
                new SearchRequest(query.getOrDefault("q", "").strip(), Mode.HYBRID, limit, filters), Progress.NONE);
        return new SearchPage(
                SearchView.of(result, false),
                result.hits().stream()
                        .map(hit -> hit.passages().stream()
                                .map(passage -> passage.highlights().stream()
                                        .map(match -> List.of(match.start(), match.end()))
                                        .toList())
                                .toList())
                        .toList());
    }

    /** The page starts no writer: it runs no command of the user's. */
    private Object digest(Map<String, String> query) {
        Set<DigestRequest.Option> options = Stream.of(DigestRequest.Option.CORRECTIONS, DigestRequest.Option.MARKDOWN)
                .filter(option -> query.containsKey(option.name().toLowerCase(Locale.ROOT)))
                .collect(Collectors.toSet());
        DigestPage page = rekal.digest(
                new DigestRequest(
                        query.get("target"),
                        query.get("about"),
                        FilterWords.of(query).parse(rekal, null, () -> zone),
                        null,
                        options),
                Progress.NONE);
        return new DigestAnswer(page.text(), page.sessions().size(), DigestView.Statement.allOf(page), page.notes());
    }

    private Object session(String id) {
        Conversation conversation = rekal.show(
                        new ShowRequest(id, null, 0, 0, Integer.MAX_VALUE, null, true, null), Progress.NONE)
                .orElseThrow(() -> new RekalException("no session's id starts with '" + id + "'."));
        return new SessionPage(
                ConversationView.of(conversation, true),
                DigestView.Statement.allOf(
                        rekal.digest(DigestRequest.of(conversation.session().id(), null), Progress.NONE)),
                rekal
                        .sources()
                        .commits(conversation.footprint().commits().stream()
                                .map(Footprint.Made::sha)
                                .toList())
                        .stream()
                        .map(PageApi::view)
                        .toList(),
                conversation.subagents().stream()
                        .map(subagent -> new Subagent(
                                subagent.id(), subagent.title(), subagent.startedAt(), subagent.turnCount()))
                        .toList());
    }

    private WhyView why(String target, int limit) {
        return WhyView.of(rekal.why(new WhyRequest(target, null, limit), Progress.NONE));
    }

    private Object commit(String sha) {
        return new CommitPage(
                view(rekal.sources().commits(List.of(sha)).getFirst()),
                why(sha, Integer.MAX_VALUE),
                patch(rekal.sources().patch(sha)));
    }

    private static Commit view(Sources.Commit commit) {
        return new Commit(commit.sha(), commit.author(), commit.time(), commit.subject(), commit.body());
    }

    private static PatchText patch(String text) {
        return new PatchText(
                text.length() <= MAX_PATCH ? text : text.substring(0, text.lastIndexOf('\n', MAX_PATCH)),
                text.length() > MAX_PATCH);
    }

    /** The explanation comes first: it refuses a file that is not text, or is too large. */
    private Object file(String path) {
        return new FilePage(
                why(rekal.sources().file(path).toString(), Integer.MAX_VALUE),
                rekal.sources().text(path));
    }

    private Object timeline(int limit) {
        rekal.settle();
        return new TimelinePage(
                rekal.sources().newest(limit).stream().map(PageApi::view).toList(),
                LogView.of(rekal.log(Filters.NONE, limit, Progress.NONE)),
                SnapshotView.of(rekal.snapshots().list()));
    }

    /** Against the snapshot before it on the same commit, or else that commit. */
    private Object snapshot(String id) {
        Frozen frozen = rekal.snapshots()
                .named(id)
                .orElseThrow(() -> new RekalException("no snapshot's id starts with '" + id + "'."));
        String before = rekal.snapshots().list().reversed().stream()
                .filter(other -> other.time().isBefore(frozen.time())
                        && other.workTree().equals(frozen.workTree())
                        && Objects.equals(other.head(), frozen.head()))
                .findFirst()
                .map(Frozen::id)
                .orElse(requireNonNullElse(frozen.head(), frozen.id()));
        Difference difference = rekal.snapshots().diff(before, frozen.id());
        return new SnapshotPage(
                SnapshotView.of(frozen),
                DiffView.of(new Difference(difference.from(), difference.to(), "", difference.sessions())),
                patch(difference.patch()));
    }
}
