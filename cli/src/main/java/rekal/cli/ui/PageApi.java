package rekal.cli.ui;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.session.Role;
import rekal.capture.store.SafeFiles;
import rekal.cli.output.JsonViews;
import rekal.cli.output.ReportViews;
import rekal.cli.output.SnapshotViews;
import rekal.engine.Rekal;
import rekal.engine.recall.Conversation;
import rekal.engine.recall.ShowRequest;
import rekal.engine.recall.Sources;
import rekal.engine.snapshot.Difference;
import rekal.engine.snapshot.Frozen;
import rekal.index.link.Code;
import rekal.index.link.Footprint;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.search.digest.Digest;
import rekal.search.report.Period;

/** Answers the page's questions. This JSON is the page's own, and no promise to other programs. */
record PageApi(Rekal rekal, ZoneId zone) {
    private static final int MAX_PATCH = 1 << 20;
    private static final int MAX_LIMIT = 5000;

    Object answer(String question, Map<String, String> query) {
        String id = query.getOrDefault("id", "");
        int limit = Math.clamp(Integer.parseInt(query.getOrDefault("limit", "20")), 1, MAX_LIMIT);
        return switch (question) {
            case "about" -> Json.object("name", rekal.sources().name(), "agents", Rekal.agents());
            case "search" -> search(query, limit);
            case "session" -> session(id);
            case "commit" -> commit(rekal.commit(id));
            case "files" -> rekal.sources().files();
            case "file" -> file(rekal.sources().file(id));
            case "why" ->
                JsonViews.of(rekal.why(
                        rekal.sources().file(id) + ":" + Integer.parseInt(query.getOrDefault("line", "1")),
                        1,
                        Progress.NONE));
            case "timeline" -> timeline(limit);
            case "snapshot" -> snapshot(id);
            case "report" ->
                ReportViews.of(rekal.reports(null)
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
        Filters filters = new Filters(
                query.get("file"),
                null,
                query.get("author"),
                null,
                query.get("source"),
                query.get("branch"),
                Optional.ofNullable(query.get("role")).map(Role::of).orElse(null),
                Optional.ofNullable(query.get("days"))
                        .map(days -> ZonedDateTime.now(zone)
                                .minusDays(Integer.parseInt(days))
                                .toInstant())
                        .orElse(null),
                null,
                Optional.ofNullable(query.get("state"))
                        .map(state -> Code.State.valueOf(
                                state.toUpperCase(Locale.ROOT).replace('-', '_')))
                        .orElse(null));
        SearchResult result = rekal.search(
                new SearchRequest(query.getOrDefault("q", "").strip(), Mode.HYBRID, limit, filters), Progress.NONE);
        return Json.object(
                "found",
                JsonViews.of(result, false),
                "highlights",
                result.hits().stream()
                        .map(hit -> hit.passages().stream()
                                .map(passage -> passage.highlights().stream()
                                        .map(match -> List.of(match.start(), match.end()))
                                        .toList())
                                .toList())
                        .toList());
    }

    private Object session(String id) {
        Conversation conversation = rekal.show(
                        new ShowRequest(id, null, 0, 0, Integer.MAX_VALUE, null, true, null), Progress.NONE)
                .orElseThrow(() -> new RekalException("no session's id starts with '" + id + "'."));
        return Json.object(
                "conversation",
                JsonViews.of(conversation, true),
                "digest",
                rekal.digest(conversation.session().id(), null, Progress.NONE)
                        .map(Digest::text)
                        .orElse(""),
                "commits",
                rekal
                        .sources()
                        .commits(conversation.footprint().commits().stream()
                                .map(Footprint.Made::sha)
                                .toList())
                        .stream()
                        .map(PageApi::view)
                        .toList(),
                "subagents",
                conversation.subagents().stream()
                        .map(subagent -> Json.object(
                                "id",
                                subagent.id(),
                                "title",
                                subagent.title(),
                                "ts",
                                subagent.startedAt(),
                                "turns",
                                subagent.turnCount()))
                        .toList());
    }

    private Object commit(String sha) {
        return Json.object(
                "commit",
                view(rekal.sources().commits(List.of(sha)).getFirst()),
                "why",
                JsonViews.of(rekal.why(sha, Integer.MAX_VALUE, Progress.NONE)),
                "patch",
                patch(rekal.sources().patch(sha)));
    }

    private static Object view(Sources.Commit commit) {
        return Json.object(
                "sha",
                commit.sha(),
                "author",
                commit.author(),
                "ts",
                commit.time(),
                "subject",
                commit.subject(),
                "body",
                commit.body());
    }

    private static Object patch(String text) {
        return Json.object(
                "text",
                text.length() <= MAX_PATCH ? text : text.substring(0, text.lastIndexOf('\n', MAX_PATCH)),
                "cut",
                text.length() > MAX_PATCH);
    }

    /** The explanation comes first: it refuses a file that is not text, or is too large. */
    private Object file(Path file) {
        return Json.object(
                "why",
                JsonViews.of(rekal.why(file.toString(), Integer.MAX_VALUE, Progress.NONE)),
                "text",
                SafeFiles.read(file));
    }

    private Object timeline(int limit) {
        rekal.settle();
        return Json.object(
                "commits",
                rekal.sources().newest(limit).stream().map(PageApi::view).toList(),
                "log",
                JsonViews.ofLog(rekal.log(limit, null, Progress.NONE)),
                "snapshots",
                rekal.snapshots().list().stream().map(SnapshotViews::of).toList());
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
        return Json.object(
                "snapshot",
                SnapshotViews.of(frozen),
                "difference",
                SnapshotViews.of(new Difference(difference.from(), difference.to(), "", difference.sessions())),
                "patch",
                patch(difference.patch()));
    }
}
