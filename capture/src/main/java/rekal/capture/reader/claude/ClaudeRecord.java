package rekal.capture.reader.claude;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.session.Event;
import rekal.capture.session.Hashes;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;

/** One record of a transcript, with the session it belongs to. It makes the events that carry its key and time. */
record ClaudeRecord(
        Json json,
        SessionRef session,
        String id,
        @Nullable Instant time,
        @Nullable String branch) {
    /** The key of a block. An id too short to be unique needs the content beside it. */
    UUID key(String block, String content) {
        return key(id, block, content);
    }

    static UUID key(String id, String block, String content) {
        return Hashes.key(ClaudeCodeReader.SOURCE, id, block, Fields.isUnique(id) ? "" : content);
    }

    Event.Turn turn(String block, Role role, String text) {
        return new Event.Turn(session, key(block, text), role, text, time, branch, null);
    }

    /** With {@code mayBeRoot}, a prompt whose parent is null follows the start of the session. */
    Event.Turn prompt(String text, boolean mayBeRoot) {
        String parent = json.textOrNull("parentUuid");
        if (parent == null && mayBeRoot && json.fields().containsKey("parentUuid")) {
            parent = session.identity();
        }
        return new Event.Turn(
                session, key("0", text), Role.HUMAN, text, time, branch, parent == null ? null : Hashes.key(parent));
    }

    Json content() {
        return json.get("message").get("content");
    }
}
