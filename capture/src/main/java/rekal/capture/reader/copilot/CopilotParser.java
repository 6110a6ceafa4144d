package rekal.capture.reader.copilot;

import static java.util.Objects.requireNonNullElseGet;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.json.Projection;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Narrator;
import rekal.capture.reader.RecordParser;
import rekal.capture.reader.Tally;
import rekal.capture.reader.Tools;
import rekal.capture.reader.Typed;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;

/** Turns a session's events, and those of its subagents, into rekal's. */
final class CopilotParser implements RecordParser {
    private static final Projection FIELDS =
            Projection.of("type id parentId timestamp agentId" + " " + """
            sessionId context content source isAutopilotContinuation model outputTokens toolCallId toolName arguments success result.content error
            summaryContent summary modelMetrics newModel selectedModel title agentDisplayName""".replaceAll("^|\\s+", " data."));
    private static final List<String> COUNTS =
            List.of("inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens");

    private final Narrator narrator;
    private final Map<String, Json> totals;
    private @Nullable String model;

    /** The output that messages have reported since the last shutdown, whose totals include it. */
    private long counted;

    CopilotParser(String id, String folder, Json state, EventSink sink) {
        narrator = new Narrator(CopilotReader.SOURCE, id, folder, state, sink);
        totals = new LinkedHashMap<>(state.get("totals").fields());
        model = state.textOrNull("model");
        counted = state.number("counted");
    }

    @Override
    public Projection fields() {
        return FIELDS;
    }

    @Override
    public Object state() {
        Map<String, @Nullable Object> state = narrator.state();
        state.putAll(Json.object("totals", totals, "model", model, "counted", counted));
        return state;
    }

    @Override
    public Tally.Kind kindOf(Json record) {
        String type = record.text("type");
        return Tally.Kind.of(
                type.endsWith(".message")
                        && !type.startsWith("system")
                        && record.get("data").get("content").isText(),
                type.matches("(session|system|hook|permission)\\..*"));
    }

    @Override
    public void accept(Json record) {
        Json data = record.get("data");
        narrator.at(record.get("timestamp"));
        if (record.text("type").equals("session.start")) {
            narrator.identify(data.text("sessionId"), null);
        }
        narrator.moveTo(data.get("context").text("cwd"));
        narrator.onBranch(data.get("context").textOrNull("branch"));
        narrator.launch(false);
        String session = narrator.id();
        if (record.get("agentId").isText()) {
            narrator.identify(record.text("agentId"), session);
        }
        event(requireNonNullElseGet(record.textOrNull("id"), record::toString), record, data);
        narrator.identify(session, null);
    }

    private void event(String id, Json record, Json data) {
        switch (record.text("type")) {
            case "user.message" -> prompt(id, record, data);
            case "tool.user_requested" ->
                narrator.turn(
                        id,
                        Role.HUMAN,
                        "!" + Tools.parsed(data.get("arguments")).text("command"));
            case "assistant.message" -> {
                narrator.turn(id, Role.ASSISTANT, data.text("content"));
                narrator.usage(
                        id,
                        data.get("model").isText() ? data.text("model") : model,
                        0,
                        data.number("outputTokens"),
                        0,
                        0);
                counted += data.number("outputTokens");
            }
            case "session.task_complete" -> narrator.turn(id, Role.ASSISTANT, data.text("summary"));
            case "session.compaction_complete" -> narrator.turn(id, Role.SUMMARY, data.text("summaryContent"));
            case "session.title_changed" -> narrator.title(TitleKind.GENERATED, data.text("title"));
            case "session.start", "session.model_change" -> model = data.textOrNull("newModel", "selectedModel");
            case "tool.execution_start" ->
                narrator.call(data.text("toolCallId"), data.text("toolName"), data.get("arguments"));
            case "tool.execution_complete" -> result(data);
            case "session.shutdown" -> {
                data.get("modelMetrics").fields().forEach((name, metrics) -> total(id, name, metrics.get("usage")));
                counted = 0;
            }
            default -> {}
        }
    }

    /** Whatever names a source came from there: a skill, a schedule, the system or another agent. */
    private void prompt(String id, Json record, Json data) {
        String source = data.text("source");
        if (source.startsWith("agent-") || (record.get("agentId").isText() && !source.startsWith("skill"))) {
            narrator.turn(id, Role.ASSISTANT, data.text("content"));
        } else if ((source.isEmpty() || source.equals("user"))
                && !data.get("isAutopilotContinuation").isTrue()) {
            narrator.turn(id, Role.HUMAN, Typed.of(data.text("content")), record.text("parentId"));
        }
    }

    private void result(Json data) {
        Json error = data.get("error");
        String output =
                error.text() + error.text("message") + data.get("result").text("content");
        Outcome outcome = Set.of("denied", "rejected").contains(error.text("code"))
                ? Outcome.REFUSED
                : data.get("success").isTrue() && !output.matches("(?s).*exit code [1-9]\\d*>\\s*")
                        ? Outcome.OK
                        : Outcome.ERROR;
        narrator.result(data.text("toolCallId"), outcome, output);
    }

    /** Totals go on across resumes, or in older builds start again. */
    private void total(String id, String name, Json usage) {
        Json last = totals.getOrDefault(name, Json.ABSENT);
        Json before = COUNTS.stream().allMatch(count -> usage.number(count) >= last.number(count)) ? last : Json.ABSENT;
        long[] added = COUNTS.stream()
                .mapToLong(count -> usage.number(count) - before.number(count))
                .toArray();
        long known = Math.min(counted, added[1]);
        counted -= known;
        totals.put(name, usage);
        narrator.usage(id + name, name, added[0] - added[2] - added[3], added[1] - known, added[2], added[3]);
    }
}
