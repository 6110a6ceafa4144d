package rekal.agents.claude;

import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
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
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.capture.session.TitleKind;

/** Follows the session, folder and branch through a Claude Code transcript, and hands each record to its handler. */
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
    private final ClaudePrompts prompts;
    private final ClaudeResponses responses;
    private boolean launched;
    private boolean moved;
    private @Nullable String branch;
    private long recordsWithoutId;

    ClaudeParser(Path file, Json state, PathTracker path) {
        sink = path;
        tree = new PromptTree(path, state.get("tree"));
        projectFolder = ProjectFolders.of(file);
        sessions = new ClaudeSessions(file, state.get("sessions"));
        queue = new TypingQueue(state.get("queue"), this::queued);
        plans = new Plans(state.get("plans"));
        shell = new ShellCalls(state.get("shell"));
        prompts = new ClaudePrompts(tree, queue, plans, state);
        responses = new ClaudeResponses(plans, shell);
        launched = state.get("launched").isTrue();
        moved = state.get("moved").isTrue();
        branch = state.textOrNull("branch");
        recordsWithoutId = state.number("recordsWithoutId");
    }

    @Override
    public Projection fields() {
        return FIELDS;
    }

    @Override
    public Object state() {
        Map<String, @Nullable Object> state = prompts.state();
        state.putAll(Json.object("sessions", sessions.state(), "tree", tree.state(), "queue", queue.state()));
        state.putAll(Json.object("plans", plans.state(), "shell", shell.state(), "branch", branch));
        state.putAll(Json.object("launched", launched, "moved", moved, "recordsWithoutId", recordsWithoutId));
        return state;
    }

    static boolean isMessage(Json record) {
        String type = record.text("type");
        return (type.equals("user") || type.equals("assistant"))
                && record.get("message").get("content").isPresent();
    }

    @Override
    public RecordCounts.Kind kindOf(Json record) {
        return RecordCounts.Kind.of(isMessage(record), BOOKKEEPING.contains(record.text("type")));
    }

    @Override
    public void accept(Json json) {
        SessionRef session = sessions.of(json);
        if (json.get("gitBranch").isText()) {
            branch = json.text("gitBranch").equals("HEAD") ? null : json.textOrNull("gitBranch");
        }
        ClaudeRecord record = new ClaudeRecord(
                json, id(json), new EventEmitter(sink, session, Fields.time(json.text("timestamp")), branch));
        prompts.noteParent(json);
        locate(record);
        if (sessions.isWarmup(session, json)) {
            return;
        }
        switch (json.text("type")) {
            case "user" -> {
                if (!responses.toolResults(record)) {
                    prompts.user(record);
                }
            }
            case "assistant" -> {
                queue.agentAnswered();
                responses.assistant(record);
            }
            case "attachment" -> prompts.attachment(record, json.get("attachment"));
            case "queue-operation" -> queue.apply(json);
            case "system" -> prompts.localCommand(record);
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

    /** A rewind that a program asked for has a record of its own. One in the terminal shows only in the next prompt's parent. */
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
        // An id this short does not count as unique, so ClaudeRecord.key adds the content to it.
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

    private void queued(TypingQueue.Entry entry) {
        SessionRef session = sessions.own();
        String occasion =
                entry.timestamp().isEmpty() ? session.identity() + '#' + recordsWithoutId++ : entry.timestamp();
        UUID key = Hashes.key(ClaudeCode.SOURCE, "queued", occasion, Long.toString(entry.hash()));
        new EventEmitter(sink, session, Fields.time(entry.timestamp()), branch).turn(key, Role.HUMAN, entry.text());
    }
}
