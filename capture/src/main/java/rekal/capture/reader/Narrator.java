package rekal.capture.reader;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.session.Event;
import rekal.capture.session.Hashes;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.capture.session.TitleKind;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/** Turns what a parser has understood into events with keys. It knows the session, folder and time that they belong to. */
public final class Narrator {
    private final String source;
    private final EventSink sink;
    private final ShellCalls shell;
    private final Dialogs dialogs;
    private SessionRef session;
    private String folder;
    private boolean launched;
    private @Nullable String branch;
    private @Nullable Instant time;

    /** {@code id} and {@code folder} hold until the transcript, or the saved state, tells better. */
    public Narrator(String source, String id, String folder, Json state, EventSink sink) {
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

    /** To which a parser may add its own. */
    public Map<String, @Nullable Object> state() {
        return Json.object(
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
        at(Fields.time(when));
    }

    public void at(@Nullable Instant when) {
        time = when == null ? time : when;
    }

    public void onBranch(@Nullable String name) {
        branch = name == null ? branch : name;
    }

    public void moveTo(String other) {
        folder = other.startsWith("/") ? other : folder;
    }

    /** Says where the session runs. Where that is unknown, its edits must tell. */
    public void launch(boolean copy) {
        if (!launched) {
            launched = !folder.isEmpty();
            sink.accept(new Event.Launch(session, folder, time, !folder.isEmpty(), copy));
        }
    }

    public void title(TitleKind kind, String text) {
        sink.accept(new Event.Title(session, kind, text));
    }

    public void author(String email) {
        sink.accept(new Event.Author(session, email));
    }

    public void turn(String id, Role role, String text) {
        turn(id, role, text, "");
    }

    /** A prompt as the agent got it, of which only what the person typed is kept. */
    public void prompt(String id, String text) {
        turn(id, Role.HUMAN, Typed.of(text));
    }

    /** A second prompt that {@code follows} the same record takes back the first. What a subagent is told, an agent said. */
    public void turn(String id, Role role, String text, String follows) {
        sink.accept(new Event.Turn(
                session,
                key("turn", id),
                role == Role.HUMAN && session.isSubagent() ? Role.ASSISTANT : role,
                text.strip(),
                time,
                branch,
                follows.isEmpty() ? null : key("record", follows)));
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

    public void call(String id, List<ToolUse> uses) {
        for (int at = 0; at < uses.size(); at++) {
            ToolUse use = uses.get(at);
            sink.accept(new Event.ToolCall(session, key("call" + at, id), reference(id), time, branch, use));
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
        sink.accept(new Event.ToolResult(
                session,
                key("result", id),
                reference(id),
                time,
                outcome,
                outcome == Outcome.ERROR ? output : null,
                shell.ended(reference(id), outcome, () -> output),
                written));
        dialog("answer " + id, Role.HUMAN, dialogs.ended(reference(id), outcome, output, answers));
    }

    /** Only a person answers a question, also in a subagent's session. */
    private void dialog(String id, Role role, String text) {
        if (!text.isBlank()) {
            sink.accept(new Event.OnlyInOrder(key("turn", id)));
            sink.accept(new Event.Turn(session, key("turn", id), role, text.strip(), time, branch, null));
        }
    }

    /** {@code input} excludes cached tokens. An agent that counts none still names its model. */
    public void usage(String id, @Nullable String model, long input, long output, long cacheRead, long cacheWrite) {
        if (model != null || input + output > 0) {
            sink.accept(new Event.Usage(
                    session,
                    key("usage", id),
                    time,
                    model,
                    Math.max(0, input),
                    Math.max(0, output),
                    cacheRead,
                    cacheWrite));
        }
    }

    public void rollBack(String id, int prompts) {
        sink.accept(new Event.RolledBack(session, key("rollback", id), prompts));
    }

    public String folder() {
        return folder;
    }

    private UUID key(String kind, String id) {
        return Hashes.key(source, session.nativeId(), kind, id);
    }

    private static long reference(String id) {
        return Hashes.text(id);
    }
}
