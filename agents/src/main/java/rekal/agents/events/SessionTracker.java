package rekal.agents.events;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Fields;
import rekal.capture.session.Hashes;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.capture.session.TitleKind;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/**
 * Follows one session through a transcript: it keeps the folder, branch and time, pairs calls with their results, and makes keys from the
 * ids of records.
 */
public final class SessionTracker {
    private final String source;
    private final EventSink sink;
    private final ShellCalls shell;
    private final Dialogs dialogs;
    private SessionRef session;
    private String folder;
    private boolean launched;
    private @Nullable String branch;
    private @Nullable Instant time;

    /** The last time that was read from a record, and so is no estimate. */
    private @Nullable Instant recorded;

    /** When the session began, from its launch until its first turn. */
    private @Nullable Instant began;

    /** {@code id} and {@code folder} are defaults: the saved state or the transcript may replace them. */
    public SessionTracker(String source, String id, String folder, Json state, EventSink sink) {
        this.source = source;
        this.sink = sink;
        this.folder = requireNonNullElse(state.textOrNull("folder"), folder);
        shell = new ShellCalls(state.get("shell"));
        dialogs = new Dialogs(state.get("dialogs"));
        session = new SessionRef(
                source, requireNonNullElse(state.textOrNull("id"), id), state.textOrNull("parent"), false);
        launched = state.get("launched").isTrue();
        branch = state.textOrNull("branch");
        time = Fields.time(state.text("time"));
    }

    /** The state to save, with the parser's own fields added, given as names and values. */
    public Map<String, @Nullable Object> state(@Nullable Object... parsersFields) {
        Map<String, @Nullable Object> state = Json.object(
                "id",
                session.nativeId(),
                "parent",
                session.parentId(),
                "folder",
                folder,
                "launched",
                launched,
                "branch",
                branch,
                "time",
                time,
                "shell",
                shell.state(),
                "dialogs",
                dialogs.state());
        state.putAll(Json.object(parsersFields));
        return state;
    }

    public String id() {
        return session.nativeId();
    }

    public void identify(String id, @Nullable String parentId) {
        session = new SessionRef(source, id.isEmpty() ? session.nativeId() : id, parentId, session.headless());
    }

    /** Says whether a program, not a person, runs the agent. It counts only before the session's first turn. */
    public void headless(boolean headless) {
        session = new SessionRef(source, session.nativeId(), session.parentId(), headless);
    }

    /** A time that cannot be read leaves the last one standing. */
    public void at(Json when) {
        Instant read = Fields.time(when);
        recorded = read == null ? recorded : read;
        at(read);
    }

    public void at(@Nullable Instant when) {
        time = when == null ? time : when;
    }

    /** What follows has no time, until one is given. */
    public void atUnknownTime() {
        time = null;
    }

    public void onBranch(@Nullable String name) {
        branch = name == null ? branch : name;
    }

    public void moveTo(String other) {
        folder = other.startsWith("/") ? other : folder;
    }

    /** Emits the folder that the session runs in. If it is empty, a capture decides by the paths of the edits. */
    public void launch(boolean copy) {
        if (!launched) {
            launched = !folder.isEmpty();
            began = recorded;
            events().launch(folder, launched, copy);
        }
    }

    public void title(TitleKind kind, String text) {
        events().title(kind, text);
    }

    public void author(String email) {
        events().author(email);
    }

    public void turn(String id, Role role, String text) {
        turn(id, role, text, "");
    }

    /** {@code follows} is the id of a prompt's parent record, or empty. A subagent's prompts are stored as the assistant's. */
    public void turn(String id, Role role, String text, String follows) {
        if (began != null && time != null && time.isBefore(began)) {
            events().fork(began);
        }
        began = null;
        events().turn(
                        key("turn", id),
                        role == Role.HUMAN && session.isSubagent() ? Role.ASSISTANT : role,
                        text.strip(),
                        follows.isEmpty() ? null : key("record", follows));
    }

    /** A turn that an earlier release did not read. A blank text is none. See {@link EventEmitter#onlyInOrder}. */
    public void turnInOrder(String id, Role role, String text) {
        if (!text.isBlank()) {
            events().onlyInOrder(key("turn", id));
            turn(id, role, text);
        }
    }

    /** The same for a call. */
    public void callInOrder(String id, List<ToolUse> uses) {
        for (int at = 0; at < uses.size(); at++) {
            events().onlyInOrder(key("call" + at, id));
        }
        call(id, uses);
    }

    /** Marks a call's result in the same way, before it is told. */
    public void markResultInOrder(String id) {
        events().onlyInOrder(key("result", id));
    }

    /** The arguments may be an object, or JSON in a string. */
    public void call(String id, String tool, Json arguments) {
        Json given = Tools.parsed(arguments);
        dialog("question " + id, Role.ASSISTANT, dialogs.started(reference(id), tool, given));
        call(id, Tools.uses(tool, given, folder));
        if (tool.toLowerCase(Locale.ROOT).contains("plan")) {
            turn("plan " + id, Role.PLAN, given.text("plan"));
        }
    }

    /** A shell command that starts in the session's folder. */
    public void command(String id, String tool, @Nullable String command) {
        call(id, List.of(ToolUse.plain(tool, null, command).in(folder)));
    }

    public void call(String id, List<ToolUse> uses) {
        for (int at = 0; at < uses.size(); at++) {
            ToolUse use = uses.get(at);
            events().call(key("call" + at, id), reference(id), use);
            if (use.command() != null) {
                shell.started(reference(id), use.command());
            }
        }
    }

    public void result(String id, Outcome outcome, String output) {
        result(id, outcome, output, Written.NOTHING, Json.ABSENT);
    }

    /** {@code answers} are the person's to the call's questions, where the agent keeps them apart from the output. */
    public void result(String id, Outcome recorded, String output, Written written, Json answers) {
        Outcome outcome = dialogs.isRejected(reference(id), output) ? Outcome.REFUSED : recorded;
        events().result(
                        key("result", id),
                        reference(id),
                        outcome,
                        output,
                        shell.ended(reference(id), outcome, () -> output),
                        written);
        dialog("answer " + id, Role.HUMAN, dialogs.ended(reference(id), outcome, output, answers));
    }

    /** Only a person answers a question, also in a subagent's session. */
    private void dialog(String id, Role role, String text) {
        events().dialogTurn(key("turn", id), role, text.strip());
    }

    /** {@code input} excludes cached tokens. An agent that counts none still names its model. */
    public void usage(String id, @Nullable String model, long input, long output, long cacheRead, long cacheWrite) {
        if (model != null || input + output > 0) {
            events().usage(key("usage", id), model, Math.max(0, input), Math.max(0, output), cacheRead, cacheWrite);
        }
    }

    /** The session opens with a copy of another. One whose first turn is older than its launch need not say so. */
    public void fork() {
        events().fork(null);
    }

    /** The same, where the transcript records when the copy was made. */
    public void forkedAt(@Nullable Instant forked) {
        events().fork(forked);
    }

    /** The message with this id only retells an earlier one. It may have been told already. */
    public void retelling(String id) {
        events().retelling(key("turn", id));
        events().retelling(key("usage", id));
    }

    /** The person took back the turns with these ids. */
    public void undone(List<String> ids) {
        events().undone(ids.stream().map(id -> key("turn", id)).toList());
    }

    /** Keeps a turn on the live path without telling it again. */
    public void keep(String id, PathTracker path) {
        path.add(session, key("turn", id));
    }

    public String folder() {
        return folder;
    }

    private EventEmitter events() {
        return new EventEmitter(sink, session, time, branch);
    }

    private UUID key(String kind, String id) {
        return Hashes.key(source, session.nativeId(), kind, id);
    }

    private static long reference(String id) {
        return Hashes.text(id);
    }
}
