package rekal.cli.output;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.engine.Status;
import rekal.engine.model.ModelStatus;
import rekal.engine.recall.Conversation;
import rekal.engine.recall.LogEntry;
import rekal.engine.setup.HookState;
import rekal.index.link.Code;
import rekal.index.link.Evidence;
import rekal.index.link.Footprint;
import rekal.search.SearchResult;
import rekal.search.why.Explanation;

/** The JSON of each command. Programs rely on these fields: add to them, but never rename or remove one. */
public final class JsonViews {
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private JsonViews() {}

    public static Object of(SearchResult result, boolean explain) {
        return Json.object(
                "query",
                result.query(),
                "mode",
                result.mode().label(),
                "total",
                result.total(),
                "weak",
                result.weak(),
                "results",
                result.hits().stream().map(hit -> of(hit, explain)).toList(),
                "corrections",
                result.corrections().stream()
                        .map(word ->
                                Json.object("typed", word.typed(), "meant", word.meant(), "applied", word.applied()))
                        .toList(),
                "trimmed",
                result.trimmed(),
                "notes",
                result.notes());
    }

    private static Object of(SearchResult.Hit hit, boolean explain) {
        SearchResult.Excerpt best = hit.passages().getFirst();
        Map<String, @Nullable Object> view = Json.object(
                "session_id",
                hit.session().id(),
                "score",
                hit.score(),
                "snippet",
                best.snippet(),
                "snippet_turn_index",
                best.turn(),
                "snippet_role",
                best.role(),
                "passages",
                hit.passages().stream()
                        .map(passage -> Json.object(
                                "turn",
                                passage.turn(),
                                "role",
                                passage.role(),
                                "ts",
                                time(passage.time()),
                                "snippet",
                                passage.snippet(),
                                "session_id",
                                passage.sessionId()))
                        .toList(),
                "session",
                of(hit.session(), hit.footprint()));
        if (hit.repository() != null) {
            view.put("repository", hit.repository());
        }
        if (explain) {
            Map<String, Double> shares = new LinkedHashMap<>();
            hit.signals().forEach((signal, share) -> shares.put(signal.label(), Math.round(share * 1000) / 1000.0));
            view.put("explain", shares);
        }
        return view;
    }

    private static Object of(StoredSession session, Footprint footprint) {
        Code code = footprint.code();
        return Json.object(
                "native_id",
                session.nativeId(),
                "source",
                session.source(),
                "title",
                session.title(),
                "author",
                session.author(),
                "actor",
                session.actor(),
                "branch",
                session.branch(),
                "started_at",
                time(session.startedAt()),
                "captured_at",
                time(session.capturedAt()),
                "commits",
                footprint.commits().stream().map(Footprint.Made::sha).toList(),
                "code",
                code == null
                        ? null
                        : Json.object("state", code.state().label(), "written", code.written(), "alive", code.alive()),
                "turn_count",
                session.turnCount(),
                "tool_call_count",
                session.toolCallCount(),
                "files",
                session.files(),
                "parent_session_id",
                session.parentId());
    }

    public static Object of(Conversation conversation, boolean withCalls) {
        Map<String, @Nullable Object> view = Json.object(
                "session_id",
                conversation.session().id(),
                "session",
                of(conversation.session(), conversation.footprint()),
                "total_turns",
                conversation.totalTurns(),
                "has_more",
                conversation.hasMore(),
                "turns",
                conversation.turns().stream().map(JsonViews::of).toList(),
                "subagents",
                conversation.subagents().stream()
                        .map(subagent -> Json.object("session_id", subagent.id(), "title", subagent.title()))
                        .toList());
        if (withCalls) {
            view.put(
                    "tool_calls",
                    conversation.calls().stream()
                            .map(call -> Json.object(
                                    "order",
                                    call.order(),
                                    "turn",
                                    call.turn(),
                                    "tool",
                                    call.tool(),
                                    "target",
                                    call.target(),
                                    "ts",
                                    time(call.time())))
                            .toList());
        }
        return view;
    }

    static Object of(StoredTurn turn) {
        return Json.object(
                "index",
                turn.index(),
                "role",
                turn.role().label(),
                "content",
                turn.content(),
                "ts",
                time(turn.time()),
                "abandoned",
                turn.abandoned());
    }

    public static Object ofLog(List<LogEntry> checkpoints) {
        return Json.object(
                "checkpoints",
                checkpoints.stream()
                        .map(checkpoint -> Json.object(
                                "id",
                                checkpoint.checkpointId(),
                                "git_sha",
                                checkpoint.sha(),
                                "subject",
                                checkpoint.subject(),
                                "git_branch",
                                checkpoint.branch(),
                                "user_email",
                                checkpoint.author(),
                                "ts",
                                time(checkpoint.time()),
                                "sessions",
                                checkpoint.sessions().stream()
                                        .map(part -> Json.object(
                                                "session_id",
                                                part.sessionId(),
                                                "native_id",
                                                part.nativeId(),
                                                "source",
                                                part.source(),
                                                "title",
                                                part.title(),
                                                "evidence",
                                                labels(part.evidence()),
                                                "first_turn",
                                                part.firstTurn(),
                                                "last_turn",
                                                part.lastTurn()))
                                        .toList()))
                        .toList());
    }

    public static Object of(Explanation explanation) {
        return Json.object(
                "commit",
                explanation.commit(),
                "subject",
                explanation.subject(),
                "path",
                explanation.path(),
                "asked",
                explanation.asked(),
                "explained",
                explanation.explained(),
                "total",
                explanation.total(),
                "sessions",
                explanation.sessions().stream().map(JsonViews::of).toList(),
                "nearby",
                explanation.nearby().stream().map(JsonViews::of).toList());
    }

    private static Object of(Explanation.Source source) {
        return Json.object(
                "session_id",
                source.session().id(),
                "native_id",
                source.session().nativeId(),
                "evidence",
                labels(source.evidence()),
                "turns",
                source.turns().stream()
                        .map(quote -> Json.object(
                                "index",
                                quote.place().turn(),
                                "role",
                                quote.role().label(),
                                "ts",
                                time(quote.place().time()),
                                "snippet",
                                quote.snippet(),
                                "session_id",
                                quote.place().sessionId()))
                        .toList(),
                "edit",
                Json.object(
                        "session_id",
                        source.place().sessionId(),
                        "turn",
                        source.place().turn(),
                        "ts",
                        time(source.place().time())),
                "commits",
                source.commits(),
                "lines",
                source.lines().stream()
                        .map(span -> List.of(span.first(), span.last()))
                        .toList(),
                "session",
                of(source.session(), source.footprint()));
    }

    private static List<String> labels(Set<Evidence> evidence) {
        return evidence.stream().map(Evidence::label).toList();
    }

    public static Object of(Status status) {
        return Json.object(
                "store",
                status.store(),
                "sessions",
                status.sessions(),
                "turns",
                status.turns(),
                "queued",
                status.queued(),
                "passages",
                status.passages(),
                "embedded",
                status.embedded(),
                "model",
                status.model().inUse(),
                "model_note",
                status.model().note(),
                "worker_pid",
                status.workerPid(),
                "hooks",
                ofHooks(status.hooks()),
                "enabled",
                status.enabled(),
                "damaged_records",
                status.damagedRecords(),
                "agents",
                status.agents().stream()
                        .map(agent -> Json.object(
                                "source",
                                agent.source(),
                                "folders",
                                agent.folders(),
                                "transcripts",
                                agent.transcripts(),
                                "sessions",
                                agent.sessions(),
                                "registered",
                                agent.registered()))
                        .toList(),
                "problems",
                status.problems());
    }

    public static Object ofHooks(List<HookState> hooks) {
        Map<String, Boolean> installed = new LinkedHashMap<>();
        hooks.forEach(state -> installed.put(state.hook().fileName(), state.installed()));
        return installed;
    }

    public static Object of(ModelStatus status) {
        return Json.object(
                "model",
                status.inUse(),
                "setting",
                status.setting(),
                "note",
                status.note(),
                "cache",
                status.cache(),
                "known",
                status.known().stream()
                        .map(known -> Json.object(
                                "name", known.name(), "bytes", known.bytes(), "downloaded", known.downloaded()))
                        .toList());
    }

    static @Nullable String time(@Nullable Instant time) {
        return time == null ? null : TIME.format(time);
    }

    /** A value of a query's row, with times as everywhere else. */
    public static @Nullable Object cell(@Nullable Object value) {
        return value instanceof Instant time ? time(time) : value;
    }
}
