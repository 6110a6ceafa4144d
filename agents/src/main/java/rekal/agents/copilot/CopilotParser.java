package rekal.agents.copilot;

import static java.util.Objects.requireNonNullElseGet;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rekal.agents.events.PathTracker;
import rekal.agents.events.PromptTree;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.json.Projection;
import rekal.capture.reader.Fields;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.reader.TypedWords;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;

/** Turns a session's events, and those of its subagents, into rekal's. */
final class CopilotParser implements RecordParser {
    private static final Projection FIELDS =
            Projection.of("type id parentId timestamp agentId" + " " + """
            sessionId context content source isAutopilotContinuation model outputTokens toolCallId toolName arguments success result.content error
            summaryContent summary modelMetrics newModel selectedModel title agentDisplayName shellExecution.exitCode
            usage""".replaceAll("^|\\s+", " data."));
    private static final List<String> COUNTS =
            List.of("inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens");

    /** What hooks add to a tool's output, rekal's own among them. */
    private static final Pattern GUIDANCE =
            Pattern.compile("(?s)\n\nTool \"[^\"\n]*\" \\w+\\. Additional guidance from \\w+ hooks:.*");

    static final TypedWords WORDS =
            TypedWords.without("system_reminder", "system_notification", "current_datetime", "skill-context");

    private final SessionTracker tracker;
    private final PromptTree tree;
    private final Map<String, Json> totals;
    private @Nullable String model;

    /** The output that messages have reported since the last shutdown, whose totals include it. */
    private long counted;

    /** When the session began. A fork begins later than the events that it copies. */
    private long startMillis;

    CopilotParser(String id, String folder, Json state, PathTracker path) {
        tracker = new SessionTracker(Copilot.SOURCE, id, folder, state, path);
        tree = new PromptTree(path, state.get("tree"));
        totals = new LinkedHashMap<>(state.get("totals").fields());
        model = state.textOrNull("model");
        counted = state.number("counted");
        startMillis = state.number("start");
    }

    @Override
    public Projection fields() {
        return FIELDS;
    }

    @Override
    public Object state() {
        return tracker.state(
                "totals", totals, "model", model, "counted", counted, "start", startMillis, "tree", tree.state());
    }

    @Override
    public RecordCounts.Kind kindOf(Json record) {
        String type = record.text("type");
        return RecordCounts.Kind.of(
                type.endsWith(".message")
                        && !type.startsWith("system")
                        && record.get("data").get("content").isText(),
                type.matches("(session|system|hook|permission)\\..*"));
    }

    @Override
    public void accept(Json record) {
        Json data = record.get("data");
        tracker.at(record.get("timestamp"));
        if (record.text("type").equals("session.start")) {
            tracker.identify(data.text("sessionId"), null);
            startMillis = millisOf(record);
        }
        tracker.moveTo(data.get("context").text("cwd"));
        tracker.onBranch(data.get("context").textOrNull("branch"));
        tracker.launch(false);
        String session = tracker.id();
        if (record.get("agentId").isText()) {
            tracker.identify(record.text("agentId"), session);
        }
        event(requireNonNullElseGet(record.textOrNull("id"), record::toString), record, data);
        tracker.identify(session, null);
        tree.afterRecord(record.text("id"), record.text("parentId"));
    }

    private void event(String id, Json record, Json data) {
        switch (record.text("type")) {
            case "user.message" -> prompt(id, record, data);
            case "tool.user_requested" ->
                tracker.turn(
                        id,
                        Role.HUMAN,
                        "!" + Tools.parsed(data.get("arguments")).text("command"));
            case "assistant.message" -> {
                tracker.turn(id, Role.ASSISTANT, data.text("content"));
                tracker.usage(
                        id,
                        data.get("model").isText() ? data.text("model") : model,
                        0,
                        data.number("outputTokens"),
                        0,
                        0);
                counted += data.number("outputTokens");
            }
            case "session.task_complete" -> tracker.turn(id, Role.ASSISTANT, data.text("summary"));
            case "session.compaction_complete" -> tracker.turn(id, Role.SUMMARY, data.text("summaryContent"));
            case "session.title_changed" -> tracker.title(TitleKind.GENERATED, data.text("title"));
            case "session.start", "session.model_change" -> model = data.textOrNull("newModel", "selectedModel");
            case "tool.execution_start" ->
                tracker.call(data.text("toolCallId"), data.text("toolName"), data.get("arguments"));
            case "tool.execution_complete" -> result(data);
            case "session.usage_record" -> {
                if (millisOf(record) > 0 && millisOf(record) < startMillis) {
                    inherit(data.get("usage"));
                }
            }
            case "session.shutdown" -> {
                data.get("modelMetrics").fields().forEach((name, metrics) -> total(id, name, metrics.get("usage")));
                counted = 0;
            }
            default -> {}
        }
    }

    /** A message that names a source, such as a skill, a schedule or another agent, is not the person's. */
    private void prompt(String id, Json record, Json data) {
        String source = data.text("source");
        if (source.startsWith("agent-") || (record.get("agentId").isText() && !source.startsWith("skill"))) {
            tracker.turn(id, Role.ASSISTANT, data.text("content"));
        } else if ((source.isEmpty() || source.equals("user"))
                && !data.get("isAutopilotContinuation").isTrue()) {
            String parent = record.text("parentId");
            if (!parent.isEmpty()) {
                tree.beforeMessage(id, parent, true);
            }
            tracker.turn(id, Role.HUMAN, WORDS.of(data.text("content")), parent);
        }
    }

    private void result(Json data) {
        Json error = data.get("error");
        String whole = error.text() + error.text("message") + data.get("result").text("content");
        String output = GUIDANCE.matcher(whole).replaceFirst("");
        boolean refused = Set.of("denied", "rejected").contains(error.text("code"));
        boolean failed = !data.get("success").isTrue()
                || data.get("shellExecution").number("exitCode") != 0
                || output.matches("(?s).*exit code [1-9]\\d*>\\s*");
        tracker.result(data.text("toolCallId"), Tools.outcome(refused, failed), output);
    }

    private static long millisOf(Json record) {
        Instant time = Fields.time(record.get("timestamp"));
        return time == null ? 0 : time.toEpochMilli();
    }

    /** A fork's totals include the responses that it copied, which the original's totals count. */
    private void inherit(Json usage) {
        Json before = totals.getOrDefault(usage.text("model"), Json.ABSENT);
        Map<String, Object> sums = new LinkedHashMap<>();
        COUNTS.forEach(count -> sums.put(count, before.number(count) + usage.number(count)));
        totals.put(usage.text("model"), JsonText.parse(JsonText.write(sums)));
    }

    /** Emits what a total has grown by. Totals continue across resumes, except in older builds, which restart them. */
    private void total(String id, String name, Json usage) {
        Json last = totals.getOrDefault(name, Json.ABSENT);
        Json before = COUNTS.stream().allMatch(count -> usage.number(count) >= last.number(count)) ? last : Json.ABSENT;
        long[] added = COUNTS.stream()
                .mapToLong(count -> usage.number(count) - before.number(count))
                .toArray();
        long known = Math.min(counted, added[1]);
        counted -= known;
        totals.put(name, usage);
        tracker.usage(id + name, name, added[0] - added[2] - added[3], added[1] - known, added[2], added[3]);
    }
}
