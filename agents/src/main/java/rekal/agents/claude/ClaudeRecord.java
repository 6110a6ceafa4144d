package rekal.agents.claude;

import java.util.UUID;
import rekal.agents.events.EventEmitter;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.session.Hashes;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;

/** One record of a transcript, and the emitter for its session and time. It makes the keys of its blocks. */
record ClaudeRecord(Json json, String id, EventEmitter events) {
    SessionRef session() {
        return events.session();
    }

    /** The key of a block. If the record's id is too short to be unique, the content goes into the key too. */
    UUID key(String block, String content) {
        return key(id, block, content);
    }

    static UUID key(String id, String block, String content) {
        return Hashes.key(ClaudeCode.SOURCE, id, block, Fields.isUnique(id) ? "" : content);
    }

    void turn(String block, Role role, String text) {
        events.turn(key(block, text), role, text);
    }

    void prompt(String text) {
        String parent = json.textOrNull("parentUuid");
        events.turn(key("0", text), Role.HUMAN, text, parent == null ? null : Hashes.key(parent));
    }

    Json content() {
        return json.get("message").get("content");
    }
}
