package rekal.agents.claude;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rekal.agents.events.Dialogs;
import rekal.agents.events.EventEmitter;
import rekal.agents.events.PathTracker;
import rekal.agents.events.PromptTree;
import rekal.agents.events.ShellCalls;
import rekal.capture.json.Json;
import rekal.capture.json.Projection;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Fields;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.session.Hashes;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.capture.session.TitleKind;
import rekal.capture.session.ToolUse;

/** Turns the records of one Claude Code transcript into events. */
final class ClaudeParser implements RecordParser {
    private static final Projection FIELDS = Projection.of("""
            type subtype uuid parentUuid sessionId agentId timestamp cwd gitBranch entrypoint isSidechain forkedFrom
            isMeta isCompactSummary isApiErrorMessage origin promptSource planContent operation content
            customTitle aiTitle summary leafUuid rewound relocatedCwd worktreeSession.originalCwd worktreeSession.worktreePath
            attachment.type attachment.commandMode attachment.prompt attachment.origin attachment.isMeta
            attachment.planFilePath
            message.id message.model message.usage message.content.type message.content.text message.content.id
            message.content.name message.content.input message.content.tool_use_id message.content.is_error
            message.content.content.text
            toolUseResult.structuredPatch.lines toolUseResult.answers toolUseResult.plan
            """);

    static final Set<String> BOOKKEEPING = Set.of("""
    system attachment progress summary custom-title ai-title file-history-snapshot queue-operation pr-link worktree-state relocated \
    last-prompt permission-mode mode agent-name agent-setting tag content-replacement bridge-session frame-link atis-latch""".split(" "));

    private final String projectFolder;
    private final EventSink sink;
    private final ClaudeSessions sessions;
    private final PromptTree tree;
    private final TypingQueue queue;
    private final Plans plans;
    private final ShellCalls shell;
    private boolean launched;
    private boolean moved;
    private boolean prompted;
    private boolean linked;
    private @Nullable String branch;
    private long recordsWithoutId;

    /** The hash of the last caveat's id. Older versions write it once, and name it as the parent of each local command. */
    private long caveat;

    private boolean caveatUsed;

    ClaudeParser(Path file, Json state, PathTracker path) {
        sink = path;
        tree = new PromptTree(path, state.get("tree"));
        projectFolder = ProjectFolders.of(file);
        sessions = new ClaudeSessions(file, state.get("sessions"));
        queue = new TypingQueue(state.get("queue"));
        plans = new Plans(state.get("plans"));
        shell = new ShellCalls(state.get("shell"));
        launched = state.get("launched").isTrue();
        moved = state.get("moved").isTrue();
        prompted = state.get("prompted").isTrue();
        linked = state.get("linked").isTrue();
        branch = state.textOrNull("branch");
        recordsWithoutId = state.number("recordsWithoutId");
        caveat = state.number("caveat");
        caveatUsed = state.get("caveatUsed").isTrue();
    }

    @Override
    public Projection fields() {
        return FIELDS;
    }

    @Override
    public Object state() {
        return Json.object(
                "sessions",
                sessions.state(),
                "tree",
                tree.state(),
                "queue",
                queue.state(),
                "plans",
                plans.state(),
                "shell",
                shell.state(),
                "launched",
                launched,
                "moved",
                moved,
                "prompted",
                prompted,
                "linked",
                linked,
                "branch",
                branch,
                "recordsWithoutId",
                recordsWithoutId,
                "caveat",
                caveat,
                "caveatUsed",
                caveatUsed);
    }

    static boolean isMessage(Json record) {
        String type = record.text("type");
        return (type.equals("user") || type.equals("assistant"))
                && record.get("message").get("content").isPresent();
    }

    @Override
    public RecordCounts.Kind kindOf(Json record) {
        return isMessage(record)
                ? RecordCounts.Kind.CONVERSATION
                : RecordCounts.Kind.of(false, BOOKKEEPING.contains(record.text("type")));
    }

    @Override
    public void accept(Json json) {
        SessionRef session = sessions.of(json);
        if (json.get("gitBranch").isText()) {
            branch = json.text("gitBranch").equals("HEAD") ? null : json.textOrNull("gitBranch");
        }
        ClaudeRecord record = new ClaudeRecord(
                json, id(json), new EventEmitter(sink, session, Fields.time(json.text("timestamp")), branch));
        linked |= json.get("parentUuid").isText();
        locate(record);
        if (sessions.isWarmup(session, json)) {
            return;
        }
        switch (json.text("type")) {
            case "user" -> user(record);
            case "assistant" -> assistant(record);
            case "attachment" -> attachment(record, json.get("attachment"));
            case "queue-operation" -> queue.apply(json, this::queued);
            case "system" -> localCommand(record);
            case "custom-title" -> record.events().title(TitleKind.CUSTOM, json.text("customTitle"));
            case "ai-title" -> record.events().title(TitleKind.GENERATED, json.text("aiTitle"));
            case "summary" -> summary(record);
            case "last-prompt" -> leaf(json);
            case "relocated" -> launch(record, json.text("relocatedCwd"));
            case "worktree-state" -> {
                launch(record, json.get("worktreeSession").text("originalCwd"));
                launch(record, json.get("worktreeSession").text("worktreePath"));
            }
            default -> {}
        }
        if (json.get("uuid").isText() && !isInlineSubagent(record)) {
            tree.afterRecord(json.text("uuid"), json.text("parentUuid"));
        }
    }

    private boolean isInlineSubagent(ClaudeRecord record) {
        return record.session().isSubagent() && !sessions.isSubagentFile();
    }

    /** A rewind that a program asked for is written down at once. One in the terminal shows only in the next prompt. */
    private void leaf(Json json) {
        if (json.get("rewound").isTrue()) {
            tree.backTo(json.text("leafUuid"));
        }
    }

    private static void summary(ClaudeRecord record) {
        Json json = record.json();
        if (json.get("leafUuid").isText()) {
            record.events().titleOfHolder(ClaudeRecord.key(json.text("leafUuid"), "0", ""), json.text("summary"));
        } else {
            record.events().title(TitleKind.SUMMARY, json.text("summary"));
        }
    }

    private String id(Json json) {
        String original = json.get("forkedFrom").textOrNull("messageUuid");
        String id = original != null ? original : json.textOrNull("uuid");
        if (id != null) {
            return id;
        }
        if (!json.get("message").isPresent() && !json.get("attachment").isPresent()) {
            return "";
        }
        // Short on purpose, so that the content becomes part of the key.
        return Long.toHexString(Hashes.text(sessions.own().identity() + '#' + recordsWithoutId++));
    }

    /** The first {@code cwd} is the launch folder. Later ones follow the shell, and count only if the file moved there. */
    private void locate(ClaudeRecord record) {
        String folder = record.json().text("cwd");
        if (folder.isEmpty() || (launched && !moved)) {
            return;
        }
        boolean filedHere = ProjectFolders.isFor(projectFolder, folder);
        if (!launched || filedHere) {
            moved = !filedHere;
            launch(record, folder);
        }
        if (!launched && sessions.isSubagentFile()) {
            record.events().in(sessions.own()).title(TitleKind.SUMMARY, sessions.description());
        }
        launched = true;
    }

    private void launch(ClaudeRecord record, String folder) {
        if (!folder.isEmpty()) {
            SessionRef own = sessions.own();
            boolean copy = record.json().get("forkedFrom").isPresent()
                    || !record.json().text("sessionId").equals(own.nativeId());
            record.events().in(own).launch(folder, ProjectFolders.isFor(projectFolder, folder), copy);
        }
    }

    private void user(ClaudeRecord record) {
        List<Json> blocks = record.content().items();
        boolean toolOutput = false;
        for (int block = 0; block < blocks.size(); block++) {
            if (blocks.get(block).text("type").equals("tool_result")) {
                toolResult(record, block, blocks.get(block));
                toolOutput = true;
            }
        }
        if (toolOutput) {
            return;
        }
        if (record.json().get("isCompactSummary").isTrue()) {
            record.turn("0", Role.SUMMARY, Fields.content(record.content()));
            return;
        }
        String text = TypedText.isFromMachine(record.json()) ? "" : TypedText.of(record.content());
        if (record.session().isSubagent()) {
            record.turn("0", Role.ASSISTANT, text);
        } else if (!record.json().get("isMeta").isTrue()
                && queue.arrived(record.content(), !text.isEmpty(), this::queued)) {
            record.events().repeat(record.key("0", text));
        } else {
            message(record, text);
        }
    }

    /** {@code text} is empty for a command, and for a message that no person wrote. */
    private void message(ClaudeRecord record, String text) {
        followParent(record, !text.isEmpty());
        if (!text.isEmpty() && Plans.isHandover(record.json(), text)) {
            plans.handOver(record, text);
        } else {
            record.prompt(text);
            prompted |= !text.isEmpty();
        }
    }

    private void followParent(ClaudeRecord record, boolean typed) {
        Json json = record.json();
        String id = requireNonNullElse(json.textOrNull("uuid"), record.id());
        String parent = json.text("parentUuid");
        // Where records name their parents, a second prompt that has none takes the place of the first.
        boolean isRoot = typed && (!prompted || linked) && json.fields().containsKey("parentUuid");
        if (TypedText.isCaveat(record.content())) {
            caveat = Hashes.text(id);
            caveatUsed = false;
        } else if ((isRoot || !parent.isEmpty()) && !TypedText.isFromMachine(json)) {
            boolean followsCaveat = Hashes.text(parent) == caveat;
            tree.beforeMessage(id, followsCaveat && caveatUsed ? null : parent, typed);
            caveatUsed |= followsCaveat;
        }
    }

    private void attachment(ClaudeRecord record, Json attachment) {
        if (attachment.get("planFilePath").isText()) {
            plans.draftedIn(attachment.text("planFilePath"));
        }
        if (!attachment.text("type").equals("queued_command")) {
            return;
        }
        String mode = attachment.text("commandMode");
        boolean typed = (mode.isEmpty() || mode.equals("prompt")) && !TypedText.isFromMachine(attachment);
        String text = typed ? TypedText.of(attachment.get("prompt")) : "";
        if (queue.arrived(attachment.get("prompt"), false, this::queued)) {
            record.events().repeat(record.key("0", text));
        } else {
            record.turn("0", record.session().isSubagent() ? Role.ASSISTANT : Role.HUMAN, text);
        }
    }

    private void queued(TypingQueue.Entry entry) {
        SessionRef session = sessions.own();
        String occasion =
                entry.timestamp().isEmpty() ? session.identity() + '#' + recordsWithoutId++ : entry.timestamp();
        UUID key = Hashes.key(ClaudeCode.SOURCE, "queued", occasion, Long.toString(entry.hash()));
        new EventEmitter(sink, session, Fields.time(entry.timestamp()), branch).turn(key, Role.HUMAN, entry.text());
    }

    private void localCommand(ClaudeRecord record) {
        Json content = record.json().get("content");
        if (record.json().text("subtype").equals("local_command")
                && content.text().startsWith("<command-")) {
            queue.arrived(content, false, this::queued);
            record.turn("0", Role.HUMAN, TypedText.of(content));
        }
    }

    private void assistant(ClaudeRecord record) {
        queue.agentAnswered();
        Json message = record.json().get("message");
        if (message.text("model").equals("<synthetic>")
                || record.json().get("isApiErrorMessage").isTrue()) {
            return;
        }
        if (record.content().isText()) {
            record.turn("0", Role.ASSISTANT, record.content().text());
        }
        List<Json> blocks = record.content().items();
        for (int block = 0; block < blocks.size(); block++) {
            Json content = blocks.get(block);
            switch (content.text("type")) {
                case "text" -> record.turn(Integer.toString(block), Role.ASSISTANT, content.text("text"));
                case "tool_use", "server_tool_use" -> toolCall(record, block, content);
                default -> {}
            }
        }
        Json usage = message.get("usage");
        if (usage.isPresent() || message.get("model").isText()) {
            String response = requireNonNullElse(message.textOrNull("id"), record.id());
            usage(
                    record,
                    ClaudeRecord.key(response, "usage", record.session().family()),
                    message.textOrNull("model"),
                    usage);
            advisors(record, response, usage.get("iterations").items());
        }
    }

    /** The usage of a response sums its own model's iterations, and leaves out those in which another model advised it. */
    private void advisors(ClaudeRecord record, String response, List<Json> iterations) {
        for (int at = 0; at < iterations.size(); at++) {
            Json usage = iterations.get(at);
            if (usage.text("type").equals("advisor_message")) {
                usage(
                        record,
                        ClaudeRecord.key(
                                response, "advisor" + at, record.session().family()),
                        usage.textOrNull("model"),
                        usage);
            }
        }
    }

    private static void usage(ClaudeRecord record, UUID key, @Nullable String model, Json counts) {
        record.events()
                .usage(
                        key,
                        model,
                        counts.number("input_tokens"),
                        counts.number("output_tokens"),
                        counts.number("cache_read_input_tokens"),
                        counts.number("cache_creation_input_tokens"));
    }

    private void toolCall(ClaudeRecord record, int block, Json content) {
        String tool = content.text("name");
        Json input = content.get("input");
        switch (tool) {
            case "ExitPlanMode", "exit_plan_mode" -> plans.offer(record, block + ":plan", input.text("plan"));
            case "AskUserQuestion" -> record.turn(block + ":question", Role.ASSISTANT, Dialogs.questions(input));
            case "Write" ->
                plans.offer(
                        record, block + ":plan", plans.isDraft(input.text("file_path")) ? input.text("content") : "");
            default -> {}
        }
        long call = Hashes.text(content.text("id"));
        ToolUse use = ClaudeTools.use(tool, input, record.json().text("cwd"));
        if (use.command() != null) {
            shell.started(call, use.command());
        }
        UUID key = record.key(Integer.toString(block), content.text("id") + tool + use.path() + use.command());
        record.events().call(key, call, use);
    }

    private void toolResult(ClaudeRecord record, int block, Json content) {
        Json details = record.json().get("toolUseResult");
        String error = content.get("is_error").isTrue()
                ? Fields.content(content.get("content")).strip()
                : null;
        Outcome outcome = error == null ? Outcome.OK : TypedText.isRefusal(error) ? Outcome.REFUSED : Outcome.ERROR;
        long call = Hashes.text(content.text("tool_use_id"));
        record.events()
                .result(
                        record.key(
                                Integer.toString(block),
                                content.text("tool_use_id") + record.json().text("timestamp")),
                        call,
                        outcome,
                        requireNonNullElse(error, ""),
                        shell.ended(call, outcome, () -> Fields.content(content.get("content"))),
                        ClaudeTools.patched(details));
        if (error != null && outcome == Outcome.REFUSED) {
            record.turn(block + ":guidance", Role.HUMAN, TypedText.guidance(error));
        } else if (details.get("answers").isObject()) {
            record.turn(block + ":answers", Role.HUMAN, ClaudeTools.answers(details));
        } else {
            plans.offer(record, block + ":plan", details.text("plan"));
        }
    }
}
