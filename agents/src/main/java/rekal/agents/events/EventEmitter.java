package rekal.agents.events;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rekal.capture.reader.EventSink;
import rekal.capture.session.Coverage;
import rekal.capture.session.Event;
import rekal.capture.session.Hashes;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.capture.session.TitleKind;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/**
 * Emits the events of one moment in one session. Every reader tells what it has read through this.
 *
 * <p>A key must be the same wherever its record is repeated, and must never change, since ledgers store it. {@link SessionTracker} makes
 * keys for the agents whose records all have ids.
 */
public record EventEmitter(
        EventSink sink,
        SessionRef session,
        @Nullable Instant time,
        @Nullable String branch) {
    /** For a fact about a session that has no time, such as a title that is kept in another file. */
    public EventEmitter(EventSink sink, SessionRef session) {
        this(sink, session, null, null);
    }

    /** The same moment in another session. */
    public EventEmitter in(SessionRef other) {
        return new EventEmitter(sink, other, time, branch);
    }

    /** See {@link Event.Launch}. */
    public void launch(String folder, boolean settled, boolean copy) {
        sink.accept(new Event.Launch(session, folder, time, settled, copy));
    }

    public void title(TitleKind kind, String text) {
        sink.accept(new Event.Title(session, kind, text));
    }

    /** A title for whichever session holds the record with this key. */
    public void titleOfHolder(UUID key, String text) {
        sink.accept(new Event.LeafTitle(key, text));
    }

    public void author(String email) {
        sink.accept(new Event.Author(session, email));
    }

    public void turn(UUID key, Role role, String text) {
        turn(key, role, text, null);
    }

    /** See {@link Event.Turn} for {@code parent}. */
    public void turn(UUID key, Role role, String text, @Nullable UUID parent) {
        sink.accept(new Event.Turn(session, key, role, text, time, branch, parent));
    }

    /** A question to the person, or their answer, if there is any text. */
    public void dialogTurn(UUID key, Role role, String text) {
        if (!text.isBlank()) {
            onlyInOrder(key);
            turn(key, role, text);
        }
    }

    /** See {@link Event.OnlyInOrder}. */
    public void onlyInOrder(UUID key) {
        sink.accept(new Event.OnlyInOrder(key));
    }

    /** A record that repeats a turn which was told under another key. */
    public void repeat(UUID key) {
        sink.accept(new Event.Repeat(session, key));
    }

    /** {@code call} pairs it with its result. A shell command is followed by an edit for each file that it writes with a text of its own. */
    public void call(UUID key, long call, ToolUse use) {
        sink.accept(new Event.ToolCall(session, key, call, time, branch, use));
        List<ToolUse> writes = ShellWrites.of(use);
        for (int at = 0; at < writes.size(); at++) {
            UUID write = Hashes.key(key.toString(), "write" + at);
            onlyInOrder(write);
            sink.accept(new Event.ToolCall(session, write, call, time, branch, writes.get(at)));
        }
    }

    /** The output is passed on only if the call failed. */
    public void result(
            UUID key, long call, Outcome outcome, String output, List<Event.Commit> commits, Written written) {
        sink.accept(new Event.ToolResult(
                session, key, call, time, outcome, outcome == Outcome.ERROR ? output : null, commits, written));
    }

    /** {@code input} excludes cached tokens. */
    public void usage(UUID key, @Nullable String model, long input, long output, long cacheRead, long cacheWrite) {
        sink.accept(new Event.Usage(session, key, time, model, input, output, cacheRead, cacheWrite));
    }

    /** The person took back these turns. Most readers leave it to a {@link PathTracker} to find them. */
    public void undone(List<UUID> turns) {
        livePath(List.of(), turns, Coverage.SOME_UNDONE);
    }

    void livePath(List<UUID> live, List<UUID> undone, Coverage coverage) {
        sink.accept(new Event.LivePath(session, live, undone, coverage));
    }

    static void startOver(EventSink sink) {
        sink.accept(new Event.StartOver());
    }

    static void passOn(Event event, EventSink sink) {
        sink.accept(event);
    }

    /** See {@link Event.Fork}. */
    public void fork(@Nullable Instant forked) {
        sink.accept(new Event.Fork(session, forked));
    }

    /** See {@link Event.Retelling}. */
    public void retelling(UUID key) {
        sink.accept(new Event.Retelling(session, key));
    }

    /** The turns that were copied came from this session of another agent. */
    public void copyOf(String nativeId) {
        sink.accept(new Event.CopyOf(nativeId));
    }
}
