package rekal.agents.codex;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rekal.agents.events.EventEmitter;
import rekal.agents.events.PathTracker;
import rekal.capture.json.Json;
import rekal.capture.json.Projection;
import rekal.capture.reader.Fields;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.session.Event;
import rekal.capture.session.Hashes;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.capture.session.TitleKind;

/** Turns the records of one rollout into events. Text comes from response items alone, which every layout has. */
final class CodexParser implements RecordParser {
    private static final String ITEM = "type id role content.text name call_id arguments input action output";
    private static final Projection FIELDS = Projection.of(ITEM + " timestamp git.branch cwd metadata.compaction_output"
            + (" " + ITEM + """
             timestamp cwd git.branch source history_base forked_from_id parent_thread_id turn_id model info.total_token_usage
            info.last_token_usage success stderr status thread_name num_turns message changes item.type item.id item.status item.changes item.stderr item.command item.cwd item.exit_code item.aggregated_output
            """).stripTrailing().replaceAll("\\s+", " payload."));
    private static final String PLAN = "proposed_plan";

    private final PathTracker path;
    private final RolloutKeys keys;
    private final CodexCalls calls;
    private SessionRef session;
    private boolean identified;
    private boolean helper;
    private boolean launched;
    private String folder;
    private @Nullable String branch;
    private @Nullable String model;
    private long lastTotal;
    private final List<String> livePrompts = new ArrayList<>();
    private boolean imported;
    private Json historyBase = Json.ABSENT;
    private @Nullable Instant time;

    CodexParser(Path file, Json state, PathTracker path) {
        this.path = path;
        imported = state.get("imported").isTrue();
        keys = new RolloutKeys(state.get("keys"));
        calls = new CodexCalls(keys, state);
        helper = state.get("helper").isTrue();
        session = new SessionRef(
                Codex.SOURCE,
                requireNonNullElse(state.textOrNull("id"), idInName(file)),
                state.textOrNull("parent"),
                state.get("headless").isTrue());
        identified = state.get("identified").isTrue();
        launched = state.get("launched").isTrue();
        folder = state.text("folder");
        branch = state.textOrNull("branch");
        model = state.textOrNull("model");
        lastTotal = state.number("lastTotal");
        time = Fields.time(state.text("time"));
        if (!state.isPresent()) {
            keys.thread(session.nativeId());
        }
    }

    /** For a rollout whose header is damaged. */
    static String idInName(Path file) {
        return file.getFileName().toString().replaceAll("^rollout-[\\d-]+T\\d\\d-\\d\\d-\\d\\d-|[_.].*$", "");
    }

    @Override
    public Projection fields() {
        return FIELDS;
    }

    @Override
    public Object state() {
        Map<String, @Nullable Object> state = calls.state();
        state.putAll(Json.object(
                "keys",
                keys.state(),
                "helper",
                helper,
                "id",
                session.nativeId(),
                "parent",
                session.parentId(),
                "headless",
                session.headless(),
                "identified",
                identified,
                "launched",
                launched,
                "folder",
                folder,
                "branch",
                branch,
                "model",
                model,
                "imported",
                imported,
                "lastTotal",
                lastTotal,
                "time",
                time));
        return state;
    }

    @Override
    public RecordCounts.Kind kindOf(Json record) {
        String type = record.text("type");
        return RecordCounts.Kind.of(
                (type.equals("response_item") ? record.get("payload").text("type") : type).equals("message"),
                Set.of("session_meta", "turn_context", "event_msg", "world_state")
                                .contains(type)
                        || (type.isEmpty() && record.get("id").isText()));
    }

    @Override
    public void accept(Json record) {
        if (helper) {
            return;
        }
        // The old layout times only its header, which then stands for every record.
        Instant stamped = Fields.time(record.text("timestamp"));
        time = stamped == null ? time : stamped;
        Json payload = record.get("payload");
        switch (record.text("type")) {
            case "session_meta" -> header(payload);
            case "" -> header(record);
            case "turn_context" -> {
                keys.turn(payload.text("turn_id"));
                model = payload.get("model").isText() ? payload.text("model") : model;
                moveTo(payload.text("cwd"), false);
            }
            case "response_item" -> {
                // The model's reply to a request for a summary comes again in the "compacted" record.
                if (!record.get("metadata").get("compaction_output").isTrue()) {
                    item(payload);
                }
            }
            case "event_msg" -> event(payload);
            case "compacted" -> turn(Role.SUMMARY, payload.text("message").strip());
            default -> item(record);
        }
    }

    private void header(Json header) {
        String id = header.textOrNull("id");
        if (id == null) {
            return;
        }
        Json subagent = header.get("source").get("subagent");
        String parent = subagent.get("thread_spawn").textOrNull("parent_thread_id");
        parent = parent == null && subagent.isPresent() ? header.textOrNull("parent_thread_id") : parent;
        String origin = requireNonNullElse(header.textOrNull("forked_from_id"), id);
        keys.thread(origin);
        if (!identified) {
            identified = true;
            historyBase = header.get("history_base");
            session = new SessionRef(
                    Codex.SOURCE, id, parent, header.text("source").equals("exec") || subagent.isPresent());
            helper = HelperSessions.isOne(header.get("source"));
            branch = header.get("git").textOrNull("branch");
            moveTo(header.text("cwd"), parent != null || !origin.equals(id));
        }
    }

    /** Of the header, if this reading has passed it. */
    Json historyBase() {
        return historyBase;
    }

    private void moveTo(String newFolder, boolean copy) {
        if (newFolder.isEmpty()) {
            return;
        }
        folder = newFolder;
        if (!launched) {
            launched = true;
            events().launch(folder, true, copy);
        }
    }

    private void item(Json item) {
        switch (item.text("type")) {
            case "message" -> {
                if (item.text("role").equals("user")) {
                    user(Fields.blocks(item.get("content")));
                } else if (item.text("role").equals("assistant")) {
                    assistant(Fields.content(item.get("content")));
                }
            }
            case "function_call",
                    "custom_tool_call",
                    "local_shell_call",
                    "web_search_call",
                    "tool_search_call",
                    "image_generation_call" -> calls.call(item, moment());
            case "agent_message" ->
                relayed(RelayedMessages.words(
                        Fields.content(item.get("content")).strip()));
            case "function_call_output", "custom_tool_call_output", "local_shell_call_output" -> {
                if (item.text("call_id").isEmpty()) {
                    // Another thread's message comes as the output of a call that nobody made.
                    relayed(RelayedMessages.among(Fields.blocks(item.get("output"))));
                }
                calls.output(item.text("call_id"), ToolOutput.of(item.get("output")), moment());
            }
            default -> {}
        }
    }

    private void user(List<String> blocks) {
        blocks.stream()
                .filter(block -> block.strip().startsWith("<environment_context>"))
                .forEach(block -> moveTo(Fields.between(block, "cwd"), false));
        String text = CodexPrompts.keyText(blocks);
        helper = session.isSubagent() && HelperSessions.replaysToolOutput(text);
        String typed = isImported() ? ImportedTurns.typed(text) : CodexPrompts.typed(blocks);
        if (helper || (text.isEmpty() && typed.isEmpty())) {
            return;
        }
        if (!text.isEmpty()) {
            keys.prompt(text);
        }
        // The key leaves out the role, which depends on the file that replays the message.
        UUID key = keys.counted("prompt", text.isEmpty() ? typed : text);
        String relayed = isImported() ? "" : RelayedMessages.among(blocks);
        if (!typed.isEmpty() || !relayed.isEmpty()) {
            path.mark(key.toString());
            livePrompts.add(key.toString());
        }
        if (isImported()) {
            copy(key, ImportedTurns.roleOfPrompt(typed), typed);
        } else if (typed.isEmpty()) {
            relayed(key, relayed);
        } else {
            events().turn(key, session.isSubagent() && !isReplay() ? Role.ASSISTANT : Role.HUMAN, typed);
            relayed(relayed);
        }
    }

    /** Another agent's words are an assistant's. */
    private void relayed(String words) {
        if (!words.isEmpty()) {
            relayed(keys.counted("relayed", words), words);
        }
    }

    private void relayed(UUID key, String words) {
        events().onlyInOrder(key);
        events().turn(key, Role.ASSISTANT, words);
    }

    private boolean isImported() {
        return ImportedTurns.isOne(keys.turnId());
    }

    private void copy(UUID key, Role role, String text) {
        imported = true;
        events().turn(key, role, text, Event.Turn.COPIED);
    }

    private void rollBack(long count) {
        path.needWholeLog();
        List<String> undone =
                livePrompts.subList(Math.clamp(livePrompts.size() - count, 0, livePrompts.size()), livePrompts.size());
        if (!undone.isEmpty()) {
            path.backTo(undone.getFirst());
            undone.clear();
        }
    }

    /** Turn and thread ids are version 7 UUIDs, which sort by time: a turn older than its thread is the parent's. */
    private boolean isReplay() {
        String turn = keys.turnId();
        return turn.startsWith("7", 14)
                && session.nativeId().startsWith("7", 14)
                && turn.compareTo(session.nativeId()) < 0;
    }

    private void assistant(String text) {
        int plan = text.indexOf('<' + PLAN + '>');
        boolean planned = plan >= 0 && text.indexOf("</" + PLAN + '>', plan) > 0;
        turn(Role.ASSISTANT, (planned ? Fields.without(text, PLAN) : text).strip());
        turn(Role.PLAN, planned ? Fields.between(text, PLAN) : "");
    }

    private void turn(Role role, String text) {
        if (text.isEmpty()) {
            return;
        }
        UUID key = keys.counted(role.label(), text);
        if (role == Role.ASSISTANT && isImported()) {
            copy(key, role, ImportedTurns.spoken(text));
        } else {
            events().turn(key, role, ImportedTurns.withoutTools(text));
        }
    }

    private CodexCalls.Moment moment() {
        return new CodexCalls.Moment(events(), folder);
    }

    private EventEmitter events() {
        return new EventEmitter(path, session, time, branch);
    }

    private void event(Json event) {
        switch (event.text("type")) {
            case "task_started", "turn_started" -> keys.turn(event.text("turn_id"));
            case "token_count" -> usage(event.get("info"));
            case "thread_name_updated" -> events().title(TitleKind.CUSTOM, event.text("thread_name"));
            case "thread_rolled_back" -> rollBack(event.number("num_turns"));
            case "patch_apply_end" -> calls.completed("FileChange", event.text("call_id"), event, moment());
            case "item_completed" ->
                calls.completed(
                        event.get("item").text("type"), event.get("item").text("id"), event.get("item"), moment());
            default -> {}
        }
    }

    private void usage(Json info) {
        Json last = info.get("last_token_usage");
        long total = Hashes.text(info.get("total_token_usage").toString());
        if (last.isPresent() && total != lastTotal && !isImported()) {
            lastTotal = total;
            long cached = last.number("cached_input_tokens");
            events().usage(
                            keys.identified("usage", Long.toHexString(total)),
                            model,
                            Math.max(0, last.number("input_tokens") - cached),
                            last.number("output_tokens"),
                            cached,
                            last.number("cache_write_input_tokens"));
        }
    }
}
