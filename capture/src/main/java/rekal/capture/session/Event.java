package rekal.capture.session;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a transcript tells.
 *
 * <p>An event with a <em>key</em> has the same key wherever it is repeated: in a resumed or forked transcript, in a
 * subagent's replay, or in another clone.
 */
public sealed interface Event {
    /** An event that is stored once, however often it is read. */
    sealed interface Keyed extends Event {
        SessionRef session();

        UUID key();
    }

    /**
     * A folder that the session was started in, or moved to.
     *
     * @param settled whether no later record of this file can name another such folder
     * @param copy whether the file may open with another session's records, and so is read after it
     */
    record Launch(
            SessionRef session, String folder, @Nullable Instant time, boolean settled, boolean copy)
            implements Event {}

    /**
     * A piece of the conversation.
     *
     * @param parent for a prompt, the record that it follows; {@link #COPIED} for any turn that is a copy
     */
    record Turn(
            SessionRef session,
            UUID key,
            Role role,
            String text,
            @Nullable Instant time,
            @Nullable String branch,
            @Nullable UUID parent)
            implements Keyed {
        /** The parent of a turn that its agent copied from another agent's session. */
        public static final UUID COPIED = new UUID(0, 0);

        public boolean isCopy() {
            return COPIED.equals(parent);
        }

        public Turn withText(String other) {
            return new Turn(session, key, role, other, time, branch, parent);
        }
    }

    /** Names the session from which a transcript's {@link Turn#isCopy copied} turns came. */
    record CopyOf(String nativeId) implements Event {}

    /**
     * Says that a session opens with records of another, which have new keys and their old times. A capture finds out which.
     *
     * @param time when it left the other, if that is recorded
     */
    record Fork(SessionRef session, @Nullable Instant time) implements Event {}

    /** Says that a record only retells an earlier one of its session. The record itself may have been told before this, or not at all. */
    record Retelling(SessionRef session, UUID key) implements Event {}

    /**
     * A use of a tool, on at most one file.
     *
     * @param call pairs it with its {@link ToolResult} within the session
     */
    record ToolCall(
            SessionRef session,
            UUID key,
            long call,
            @Nullable Instant time,
            @Nullable String branch,
            ToolUse use) implements Keyed {}

    /**
     * How a call ended.
     *
     * @param written the whole lines that an edit added, where the result knows them better than the call did
     */
    record ToolResult(
            SessionRef session,
            UUID key,
            long call,
            @Nullable Instant time,
            Outcome outcome,
            @Nullable String error,
            List<Commit> commits,
            Written written)
            implements Keyed {
        public ToolResult withError(@Nullable String other) {
            return new ToolResult(session, key, call, time, outcome, other, commits, written);
        }
    }

    /**
     * The lines of a failed command's output that say what went wrong. A capture makes it from a {@link ToolResult}; no reader does.
     *
     * @param result the key of that result
     */
    record Diagnostics(SessionRef session, UUID key, UUID result, long call, List<String> lines) implements Keyed {
        public Diagnostics(ToolResult result, List<String> lines) {
            this(
                    result.session(),
                    Hashes.key(result.key().toString(), "diagnostics"),
                    result.key(),
                    result.call(),
                    lines);
        }
    }

    /**
     * The output of a failed call that was in an earlier reading. What may be kept of it depends on the command, which only the
     * ledger has by now. A capture makes it from a {@link ToolResult}; no reader does.
     */
    record LateOutput(UUID result, String output) implements Event {}

    /** A commit that a command made. A quiet command prints no hash. */
    record Commit(@Nullable String hash, String subject) {}

    /** The tokens of one response. {@code input} excludes cached tokens. The greatest {@code output} of a key counts. */
    record Usage(
            SessionRef session,
            UUID key,
            @Nullable Instant time,
            @Nullable String model,
            long input,
            long output,
            long cacheRead,
            long cacheWrite)
            implements Keyed {}

    /**
     * Which turns a conversation goes on from, now that the person may have taken some back.
     *
     * @param live the keys of turns on that path, in order
     * @param undone the keys of turns that are off it
     * @param coverage what follows for a stored turn that neither list has
     */
    record LivePath(SessionRef session, List<UUID> live, List<UUID> undone, Coverage coverage) implements Event {}

    /** The transcript is told again from its start, so the events so far do not count. */
    record StartOver() implements Event {}

    /** A record that repeats a turn stored under another key. A copy of it must not become a turn. */
    record Repeat(SessionRef session, UUID key) implements Keyed {}

    /**
     * Marks a turn or a call that an earlier release did not read. Where later turns are stored already it is never appended: it would
     * become part of another exchange, and be shared with that.
     */
    record OnlyInOrder(UUID key) implements Event {}

    record Title(SessionRef session, TitleKind kind, String text) implements Event {}

    /** Who ran a session, where that is not the one who captures it. */
    record Author(SessionRef session, String email) implements Event {}

    /** A title for whichever session holds the record with this key. */
    record LeafTitle(UUID leaf, String text) implements Event {}
}
