package rekal.cli;

import static rekal.testkit.Jsons.object;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Jsons;
import rekal.testkit.Sandbox;

/**
 * One new conversation as each agent would write it, in which an exchange is taken back and another edits a file. Use
 * each instance once.
 */
final class RewindingAgents {
    /** By agent and layout, what writes the conversation. */
    static final Map<String, Consumer<RewindingAgents>> LAYOUTS = new TreeMap<>(Map.ofEntries(
            Map.entry("aider", RewindingAgents::aider),
            Map.entry("antigravity", RewindingAgents::antigravity),
            Map.entry("claude-code", RewindingAgents::claude),
            Map.entry("cline session", RewindingAgents::clineSession),
            Map.entry("cline task", RewindingAgents::clineTask),
            Map.entry("codex revert", story -> story.codex(true)),
            Map.entry("codex rollback", story -> story.codex(false)),
            Map.entry("copilot-chat", RewindingAgents::copilotChat),
            Map.entry("copilot-cli", RewindingAgents::copilot),
            Map.entry("cursor database", RewindingAgents::cursorDatabase),
            Map.entry("cursor transcript", RewindingAgents::cursor),
            Map.entry("droid", RewindingAgents::droid),
            Map.entry("gemini-cli log", story -> story.gemini(true)),
            Map.entry("gemini-cli object", story -> story.gemini(false)),
            Map.entry("kilo", story -> story.openCode("kilo")),
            Map.entry("kiro copy", story -> story.kiro(true)),
            Map.entry("kiro database", RewindingAgents::kiroDatabase),
            Map.entry("kiro editor", RewindingAgents::kiroEditor),
            Map.entry("kiro log", story -> story.kiro(false)),
            Map.entry("opencode database", story -> story.openCode("opencode")),
            Map.entry("opencode storage", RewindingAgents::openCodeStorage),
            Map.entry("pi", RewindingAgents::pi)));

    private record Exchange(String id, String prompt, String answer, Instant time, boolean edits) {
        long millis() {
            return time.toEpochMilli();
        }

        String answerId() {
            return id + "a";
        }
    }

    private final TestRepository repository;
    private final Instant start;
    private final String id = UUID.randomUUID().toString();
    private final String folder;
    private final List<Exchange> kept = new ArrayList<>();
    private Exchange undone;
    private Exchange next;
    private String file;
    private String text;
    private Runnable between = () -> {};

    /** The conversation takes less than a minute from {@code start}. */
    RewindingAgents(TestRepository repository, Instant start) {
        this.repository = repository;
        this.start = start;
        folder = repository.folder.toString();
    }

    /** An exchange before the one that is taken back. With none, "cline session" has nothing to restore. */
    RewindingAgents keeping(String prompt, String answer) {
        kept.add(exchange(prompt, answer, kept.size(), false));
        return this;
    }

    /** {@code between} runs while the transcript still has this exchange. */
    RewindingAgents takingBack(String prompt, String answer, Runnable between) {
        undone = exchange(prompt, answer, 20, false);
        this.between = between;
        return this;
    }

    /** The exchange that follows the rewind. It writes {@code content} to a file in the repository. */
    RewindingAgents thenWriting(String prompt, String answer, String name, String content) {
        next = exchange(prompt, answer, 40, true);
        file = repository.folder.resolve(name).toString();
        text = content;
        return this;
    }

    /** Writes the transcripts and the edited file. {@code layout} is one of {@link #LAYOUTS}. */
    void as(String layout) {
        LAYOUTS.get(layout).accept(this);
        Sandbox.write(Path.of(file), text);
    }

    private Exchange exchange(String prompt, String answer, int seconds, boolean edits) {
        return new Exchange(UUID.randomUUID().toString(), prompt, answer, start.plusSeconds(seconds), edits);
    }

    private List<Exchange> keptAnd(Exchange last) {
        return Stream.concat(kept.stream(), Stream.of(last)).toList();
    }

    /** For an agent that writes its conversation anew. */
    private void rewritten(Consumer<List<Exchange>> write) {
        write.accept(keptAnd(undone));
        between.run();
        write.accept(keptAnd(next));
    }

    /** For one that adds to a log. */
    private void appended(Path log, Function<Exchange, List<?>> records, List<?> rewind) {
        append(log, all(keptAnd(undone), records));
        between.run();
        append(log, rewind);
        append(log, records.apply(next));
    }

    private static List<Object> all(List<Exchange> exchanges, Function<Exchange, List<?>> records) {
        return exchanges.stream()
                .<Object>flatMap(exchange -> records.apply(exchange).stream())
                .toList();
    }

    private static List<?> ifEdits(Exchange exchange, Object... items) {
        return exchange.edits ? List.of(items) : List.of();
    }

    private static String lines(List<?> records) {
        return records.stream().map(record -> Jsons.write(record) + "\n").collect(Collectors.joining());
    }

    private static void append(Path log, List<?> records) {
        Sandbox.append(log, lines(records));
    }

    private Path home(String name) {
        return repository.home.resolve(name);
    }

    private Path write(String name, Object... records) {
        return Sandbox.write(home(name), lines(List.of(records)));
    }

    /** For transcripts whose times are estimated. */
    private static void writtenAt(Path transcript, Instant time) {
        Sandbox.unchecked(() -> Files.setLastModifiedTime(transcript, FileTime.from(time)));
    }

    private void sql(String database, String statement, Object... values) {
        Sandbox.unchecked(() -> {
            try (Connection connection = new Fixtures(repository).open(home(database));
                    PreparedStatement prepared = connection.prepareStatement(statement)) {
                for (int at = 0; at < values.length; at++) {
                    prepared.setObject(at + 1, values[at] instanceof Map ? Jsons.write(values[at]) : values[at]);
                }
                return prepared.execute();
            }
        });
    }

    private void insert(String database, String table, String columns, Object... values) {
        sql(database, "CREATE TABLE IF NOT EXISTS " + table + " (" + columns.replaceFirst(",", " UNIQUE,") + ")");
        String marks = String.join(", ", Collections.nCopies(values.length, "?"));
        sql(database, "REPLACE INTO " + table + " VALUES (" + marks + ")", values);
    }

    private static Map<String, Object> block(String words) {
        return object("type", "text", "text", words);
    }

    /** An answer in the Anthropic API's blocks. */
    private List<?> blocks(Exchange exchange, String tool, String pathField, String textField) {
        Map<String, Object> input = object(pathField, file, textField, text);
        return exchange.edits
                ? List.of(block(exchange.answer), object("type", "tool_use", "id", id, "name", tool, "input", input))
                : List.of(block(exchange.answer));
    }

    private void claude() {
        ClaudeTranscript session = repository.claude();
        Consumer<Exchange> say = exchange -> {
            session.time = exchange.time;
            session.human(exchange.prompt).assistant(exchange.answer);
        };
        kept.forEach(say);
        String fork = session.last;
        say.accept(undone);
        between.run();
        session.last = fork;
        say.accept(next);
        session.edit(Path.of(file), text);
    }

    private void codex(boolean reverts) {
        String name = ".codex/sessions/2026/02/01/rollout-2026-02-01T10-00-00-" + id;
        Map<String, Object> meta = object("id", id, "cwd", folder, "source", "cli");
        Path first = write(name + ".jsonl", codexLine(start, "session_meta", meta));
        if (!reverts) {
            Object rollback = object("type", "thread_rolled_back", "num_turns", 1);
            appended(first, this::codexTurn, List.of(codexLine(next.time, "event_msg", rollback)));
            return;
        }
        append(first, all(kept, this::codexTurn));
        if (!kept.isEmpty()) {
            meta.put(
                    "history_base",
                    object("thread_id", id, "end_byte_offset", first.toFile().length()));
        }
        append(first, codexTurn(undone));
        between.run();
        Path second = write(name + "_" + next.id + ".jsonl", codexLine(next.time, "session_meta", meta));
        append(second, codexTurn(next));
    }

    private List<?> codexTurn(Exchange exchange) {
        String patch =
                "*** Begin Patch\n*** Add File: " + file + "\n" + text.replaceAll("(?m)^", "+") + "\n*** End Patch";
        List<Object> items = new ArrayList<>(List.of(
                object("type", "message", "role", "user", "content", List.of(block(exchange.prompt))),
                object("type", "message", "role", "assistant", "content", List.of(block(exchange.answer)))));
        items.addAll(ifEdits(
                exchange, object("type", "custom_tool_call", "name", "apply_patch", "call_id", id, "input", patch)));
        return Stream.concat(
                        Stream.of(codexLine(exchange.time, "turn_context", object("turn_id", exchange.id))),
                        items.stream().map(item -> codexLine(exchange.time, "response_item", item)))
                .toList();
    }

    private static Object codexLine(Instant time, String type, Object payload) {
        return object("timestamp", time.toString(), "type", type, "payload", payload);
    }

    private void gemini(boolean isLog) {
        Sandbox.write(home(".gemini/tmp/rewinds/.project_root"), folder);
        String name = ".gemini/tmp/rewinds/chats/session-" + id;
        Map<String, Object> header = object("sessionId", id, "projectHash", "x", "startTime", start.toString());
        Object call = object("id", id, "name", "write_file", "args", object("file_path", file, "content", text));
        Function<Exchange, List<?>> messages = each -> List.of(
                object("id", each.id, "timestamp", each.millis(), "type", "user", "content", each.prompt),
                object(
                        "id",
                        each.answerId(),
                        "type",
                        "gemini",
                        "content",
                        each.answer,
                        "toolCalls",
                        ifEdits(each, call)));
        if (isLog) {
            appended(write(name + ".jsonl", header), messages, List.of(object("$rewindTo", undone.id)));
            return;
        }
        rewritten(exchanges -> {
            header.put("messages", all(exchanges, messages));
            write(name + ".json", header);
        });
    }

    private void copilot() {
        Object call =
                object("toolCallId", id, "toolName", "create", "arguments", object("path", file, "file_text", text));
        rewritten(exchanges -> {
            Path log = write(
                    ".copilot/session-state/" + id + "/events.jsonl",
                    copilotEvent(
                            "session.start", id, start, object("sessionId", id, "context", object("cwd", folder))));
            for (Exchange each : exchanges) {
                append(
                        log,
                        List.of(
                                copilotEvent("user.message", each.id, each.time, object("content", each.prompt)),
                                copilotEvent(
                                        "assistant.message",
                                        each.answerId(),
                                        each.time,
                                        object("content", each.answer))));
                append(log, ifEdits(each, copilotEvent("tool.execution_start", "call", each.time, call)));
            }
        });
    }

    private static Object copilotEvent(String type, String event, Instant time, Object data) {
        return object("type", type, "id", event, "timestamp", time.toString(), "data", data);
    }

    /** The exchange is captured from the extension's event log, and is gone when the editor first saves the chat. */
    private void copilotChat() {
        String workspace = ".config/Code/User/workspaceStorage/rewinds/";
        write(workspace + "workspace.json", object("folder", "file://" + folder));
        Path log = home(workspace + "GitHub.copilot-chat/transcripts/" + id + ".jsonl");
        append(
                log,
                all(
                        keptAnd(undone),
                        each -> List.of(
                                copilotEvent("user.message", each.id, each.time, object("content", each.prompt)),
                                copilotEvent(
                                        "assistant.message",
                                        each.answerId(),
                                        each.time,
                                        object("content", each.answer)))));
        between.run();
        Object call = object("id", id, "name", "create_file", "arguments", object("filePath", file, "content", text));
        List<Object> requests = all(keptAnd(next), each -> {
            Object round = object("response", each.answer, "toolCalls", ifEdits(each, call));
            Object result = object("metadata", object("toolCallRounds", List.of(round)));
            return List.of(object(
                    "requestId", each.id, "timestamp", each.millis(), "message", block(each.prompt), "result", result));
        });
        write(workspace + "chatSessions/" + id + ".jsonl", object("kind", 0, "v", object("requests", requests)));
    }

    private void cursor() {
        Path transcript = home(new Fixtures(repository).cursorFolder() + id + "/" + id + ".jsonl");
        rewritten(exchanges -> {
            Sandbox.write(
                    transcript,
                    lines(all(
                            exchanges,
                            each -> List.of(
                                    object(
                                            "role",
                                            "user",
                                            "message",
                                            object("content", "<user_query>" + each.prompt + "</user_query>")),
                                    object(
                                            "role",
                                            "assistant",
                                            "message",
                                            object("content", blocks(each, "Write", "path", "contents")))))));
            writtenAt(transcript, exchanges.getLast().time);
        });
    }

    private void cursorDatabase() {
        String database = ".config/Cursor/User/globalStorage/state.vscdb";
        Object header = object("workspaceIdentifier", object("uri", object("fsPath", folder)));
        Object tool = object("name", "write", "params", object("file_path", file, "contents", text));
        rewritten(exchanges -> {
            insert(
                    database,
                    "composerHeaders",
                    "composerId, lastUpdatedAt, value",
                    id,
                    exchanges.getLast().millis(),
                    header);
            for (Exchange each : exchanges) {
                Object prompt = object("type", 1, "text", each.prompt, "createdAt", each.millis());
                Object answer = object("type", 2, "text", each.answer, "toolFormerData", each.edits ? tool : null);
                insert(database, "cursorDiskKV", "key, value", "bubbleId:" + id + ":" + each.id, prompt);
                insert(database, "cursorDiskKV", "key, value", "bubbleId:" + id + ":" + each.answerId(), answer);
            }
            List<Object> bubbles =
                    all(exchanges, each -> List.of(object("bubbleId", each.id), object("bubbleId", each.answerId())));
            Object data = object("fullConversationHeadersOnly", bubbles);
            insert(database, "cursorDiskKV", "key, value", "composerData:" + id, data);
        });
    }

    /** A message of OpenCode's, with its parts in order. */
    private record Message(String id, long millis, Map<String, Object> info, List<?> parts) {}

    private List<Message> openCodeMessages(Exchange exchange) {
        Object state = object("status", "completed", "input", object("filePath", file, "content", text));
        List<Object> answer = new ArrayList<>(List.of(block(exchange.answer)));
        answer.addAll(ifEdits(exchange, object("type", "tool", "tool", "write", "callID", id, "state", state)));
        long at = exchange.millis();
        return List.of(
                new Message(
                        exchange.id,
                        at,
                        object("role", "user", "time", object("created", at)),
                        List.of(block(exchange.prompt))),
                new Message(
                        exchange.answerId(),
                        at + 1,
                        object("role", "assistant", "time", object("created", at + 1)),
                        answer));
    }

    private void openCode(String name) {
        String database = ".local/share/" + name + "/" + name + ".db";
        Consumer<Exchange> say = exchange -> {
            insert(
                    database,
                    "session",
                    "id, directory, time_created, time_updated, revert",
                    id,
                    folder,
                    start.toEpochMilli(),
                    exchange.millis(),
                    null);
            for (Message message : openCodeMessages(exchange)) {
                insert(
                        database,
                        "message",
                        "id, session_id, time_created, data",
                        message.id,
                        id,
                        message.millis,
                        message.info);
                for (int at = 0; at < message.parts.size(); at++) {
                    insert(
                            database,
                            "part",
                            "id, message_id, session_id, data",
                            message.id + at,
                            message.id,
                            id,
                            message.parts.get(at));
                }
            }
        };
        keptAnd(undone).forEach(say);
        between.run();
        sql(database, "DELETE FROM message WHERE id IN (?, ?)", undone.id, undone.answerId());
        sql(database, "DELETE FROM part WHERE message_id IN (?, ?)", undone.id, undone.answerId());
        say.accept(next);
    }

    private void openCodeStorage() {
        String storage = ".local/share/opencode/storage/";
        write(storage + "session/global/" + id + ".json", object("id", id, "directory", folder));
        Function<Message, Path> fileOf = message -> home(storage + "message/" + id + "/" + message.id + ".json");
        Consumer<Exchange> say = exchange -> openCodeMessages(exchange).forEach(message -> {
            Sandbox.write(fileOf.apply(message), Jsons.write(message.info));
            for (int at = 0; at < message.parts.size(); at++) {
                write(storage + "part/" + message.id + "/" + at + ".json", message.parts.get(at));
            }
        });
        keptAnd(undone).forEach(say);
        between.run();
        openCodeMessages(undone)
                .forEach(message -> Sandbox.unchecked(() -> Files.deleteIfExists(fileOf.apply(message))));
        say.accept(next);
    }

    private void pi() {
        Path log = write(
                ".pi/agent/sessions/rewinds/1_" + id + ".jsonl",
                object("type", "session", "id", id, "timestamp", start.toString(), "cwd", folder));
        Object call = object(
                "type", "toolCall", "id", id, "name", "write", "arguments", object("path", file, "content", text));
        appended(
                log,
                each -> {
                    int before = kept.contains(each) ? kept.indexOf(each) : kept.size();
                    List<Object> answer = new ArrayList<>(List.of(block(each.answer)));
                    answer.addAll(ifEdits(each, call));
                    return List.of(
                            message(
                                    each.id,
                                    before == 0 ? null : kept.get(before - 1).answerId(),
                                    each.time,
                                    "user",
                                    each.prompt),
                            message(each.answerId(), each.id, each.time, "assistant", answer));
                },
                List.of());
    }

    /** As Pi and Droid write one. */
    private static Object message(String entry, String parent, Instant time, String role, Object content) {
        Object message = object("role", role, "content", content);
        return object(
                "type", "message", "id", entry, "parentId", parent, "timestamp", time.toString(), "message", message);
    }

    private void droid() {
        rewritten(exchanges -> {
            boolean isCopy = exchanges.contains(next);
            String session = isCopy ? next.id : id;
            Map<String, Object> header = object("type", "session_start", "id", session, "cwd", folder);
            if (isCopy) {
                header.putAll(object(
                        "parent",
                        id,
                        "forkedAtMessageId",
                        kept.isEmpty() ? null : kept.getLast().answerId()));
            }
            append(
                    write(".factory/sessions/rewinds/" + session + ".jsonl", header),
                    all(
                            exchanges,
                            each -> List.of(
                                    message(each.id, null, each.time, "user", each.prompt),
                                    message(
                                            each.answerId(),
                                            null,
                                            each.time,
                                            "assistant",
                                            blocks(each, "Create", "file_path", "content")))));
        });
    }

    private void clineSession() {
        rewritten(exchanges -> {
            boolean isCopy = exchanges.contains(next);
            String session = isCopy ? next.id : id;
            String name = ".cline/data/sessions/" + session + "/" + session;
            write(
                    name + ".json",
                    object(
                            "session_id",
                            session,
                            "cwd",
                            folder,
                            "started_at",
                            (isCopy ? next.time : start).toString()));
            List<Object> messages = all(
                    exchanges,
                    each -> List.of(
                            object("id", each.id, "role", "user", "ts", each.millis(), "content", each.prompt),
                            object(
                                    "id",
                                    each.answerId(),
                                    "role",
                                    "assistant",
                                    "content",
                                    blocks(each, "editor", "path", "new_text"))));
            write(name + ".messages.json", object("agent", "lead", "sessionId", session, "messages", messages));
        });
    }

    private void clineTask() {
        write(".cline/data/state/taskHistory.json", List.of(object("id", id, "cwdOnTaskInitialization", folder)));
        rewritten(exchanges -> write(
                ".cline/data/tasks/" + id + "/api_conversation_history.json",
                all(
                        exchanges,
                        each -> List.of(
                                object(
                                        "role",
                                        "user",
                                        "ts",
                                        each.millis(),
                                        "content",
                                        "<task>\n" + each.prompt + "\n</task>"),
                                object(
                                        "role",
                                        "assistant",
                                        "content",
                                        blocks(each, "write_to_file", "path", "content"))))));
    }

    private void kiro(boolean copies) {
        String name = ".kiro/sessions/cli/";
        write(name + id + ".json", object("cwd", folder));
        Object call = object("toolUseId", id, "name", "write", "input", object("path", file, "content", text));
        Function<Exchange, List<?>> entries = each -> {
            List<Object> answer = new ArrayList<>(List.of(object("kind", "text", "data", each.answer)));
            answer.addAll(ifEdits(each, object("kind", "toolUse", "data", call)));
            List<?> prompt = List.of(object("kind", "text", "data", each.prompt));
            Object meta = object("timestamp", each.time.getEpochSecond());
            return List.of(
                    object("kind", "Prompt", "data", object("message_id", each.id, "content", prompt, "meta", meta)),
                    object(
                            "kind",
                            "AssistantMessage",
                            "data",
                            object("message_id", each.answerId(), "content", answer)));
        };
        if (copies) {
            write(
                    name + next.id + ".json",
                    object("cwd", folder, "parent_session_id", id, "session_created_reason", "rewind"));
            rewritten(exchanges ->
                    append(home(name + (exchanges.contains(next) ? next.id : id) + ".jsonl"), all(exchanges, entries)));
        } else {
            Object reset = object("kind", "ResetTo", "data", object("target_index", kept.size() * 2));
            appended(home(name + id + ".jsonl"), entries, List.of(reset));
        }
    }

    private void kiroDatabase() {
        Object call = object("id", id, "name", "fs_write", "args", object("path", file, "file_text", text));
        rewritten(exchanges -> {
            List<Object> history = all(
                    exchanges,
                    each -> List.of(object(
                            "user",
                                    object(
                                            "timestamp",
                                            each.millis(),
                                            "content",
                                            object("Prompt", object("prompt", each.prompt))),
                            "assistant",
                                    object(
                                            "ToolUse",
                                            object("content", each.answer, "tool_uses", ifEdits(each, call))))));
            insert(
                    ".local/share/kiro-cli/data.sqlite3",
                    "conversations_v2",
                    "conversation_id, key, value, created_at, updated_at",
                    id,
                    folder,
                    object("history", history),
                    start.toEpochMilli(),
                    exchanges.getLast().millis());
        });
    }

    private void kiroEditor() {
        String name = ".kiro/sessions/rewinds/sess_" + id;
        write(name + "/session.json", object("workspacePaths", List.of(folder)));
        Object call = object("type", "tool_call", "toolName", "fsWrite", "args", object("path", file, "text", text));
        Object tombstone =
                object("type", "tombstone", "kind", "checkpoint_revert", "effectiveFromMessageId", undone.id);
        appended(
                home(name + "/messages.jsonl"),
                each -> {
                    List<Object> rows = new ArrayList<>(List.of(
                            object(
                                    "id",
                                    each.id,
                                    "timestamp",
                                    each.millis(),
                                    "payload",
                                    object("type", "user", "content", each.prompt)),
                            object(
                                    "id",
                                    each.answerId(),
                                    "timestamp",
                                    each.millis(),
                                    "payload",
                                    object("type", "assistant", "content", each.answer))));
                    rows.addAll(ifEdits(each, object("id", id, "timestamp", each.millis(), "payload", call)));
                    return rows;
                },
                List.of(object("id", "tombstone", "timestamp", next.millis(), "payload", tombstone)));
    }

    private void antigravity() {
        Object call = object("name", "write_to_file", "args", object("TargetFile", file, "CodeContent", text));
        append(
                home(".gemini/antigravity-cli/history.jsonl"),
                List.of(object("conversationId", id, "workspace", folder)));
        appended(
                home(".gemini/antigravity-cli/brain/" + id + "/.system_generated/logs/transcript.jsonl"),
                each -> {
                    int step = 2 * (kept.contains(each) ? kept.indexOf(each) : kept.size());
                    String time = each.time.toString();
                    return List.of(
                            object(
                                    "step_index",
                                    step,
                                    "source",
                                    "USER_EXPLICIT",
                                    "type",
                                    "USER_INPUT",
                                    "created_at",
                                    time,
                                    "content",
                                    each.prompt),
                            object(
                                    "step_index",
                                    step + 1,
                                    "type",
                                    "PLANNER_RESPONSE",
                                    "created_at",
                                    time,
                                    "content",
                                    each.answer,
                                    "tool_calls",
                                    ifEdits(each, call)));
                },
                List.of());
    }

    private void aider() {
        Path history = repository.folder.resolve(".aider.chat.history.md");
        Sandbox.append(repository.store().resolveSibling("info/exclude"), ".aider*\n");
        String started =
                DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss").format(start.atZone(ZoneId.systemDefault()));
        Sandbox.append(history, "\n# aider chat started at " + started + "\n\n");
        keptAnd(undone)
                .forEach(each -> Sandbox.append(history, "#### " + each.prompt + "  \n\n" + each.answer + "\n\n"));
        Sandbox.append(history, "> Applied edit to undone.txt  \n> Commit 1a2b3c4 Try it  \n\n");
        writtenAt(history, undone.time);
        between.run();
        String name = repository.folder.relativize(Path.of(file)).toString();
        Sandbox.append(
                history,
                "#### /undo  \n> Removed: 1a2b3c4 Try it  \n\n#### %s  \n\n%s\n\n%s\n```\n%s\n```\n\n> Applied edit to %3$s  \n"
                        .formatted(next.prompt, next.answer, name, text.strip()));
        writtenAt(history, next.time);
    }
}
