package rekal.agents.claude;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.SequencedMap;
import java.util.Set;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.reader.WholeRecords;
import rekal.capture.session.SessionRef;

/** Tells which session a record of one file belongs to: the file's own, or a subagent written into it. */
final class ClaudeSessions {
    private static final String SUBAGENT_FILE = "agent-";
    private static final int REMEMBERED_RECORDS = 128;

    private final Path file;
    private final String stem;
    private boolean headless;
    private String parentId;
    /** The subagent of each recent inline record. Parallel subagents interleave, and only their parents part them. */
    private final SequencedMap<String, String> inline = new LinkedHashMap<>();

    private final Set<String> warmups = new LinkedHashSet<>();

    ClaudeSessions(Path file, Json state) {
        this.file = file;
        String name = file.getFileName().toString();
        stem = name.substring(0, name.length() - ".jsonl".length());
        headless = state.get("headless").isTrue();
        parentId = state.text("parent");
        state.get("inline").fields().forEach((record, agent) -> inline.put(record, agent.text()));
        warmups.addAll(state.get("warmups").texts());
    }

    Object state() {
        return Json.object("headless", headless, "parent", parentId, "inline", inline, "warmups", warmups);
    }

    boolean isSubagentFile() {
        return stem.startsWith(SUBAGENT_FILE);
    }

    /** The session that the file is named for. */
    SessionRef own() {
        return isSubagentFile()
                ? new SessionRef(ClaudeCode.SOURCE, stem.substring(SUBAGENT_FILE.length()), parentId, headless)
                : new SessionRef(ClaudeCode.SOURCE, stem, null, headless);
    }

    /** Must see every record, in order. */
    SessionRef of(Json record) {
        headless |= record.text("entrypoint").startsWith("sdk");
        if (isSubagentFile()) {
            parentId = parentId.isEmpty() ? record.text("sessionId") : parentId;
            return own();
        }
        if (!record.get("isSidechain").isTrue()) {
            return own();
        }
        String agent = record.textOrNull("agentId");
        if (agent == null) {
            String parent = record.text("parentUuid");
            agent = parent.isEmpty() || inline.isEmpty()
                    ? record.text("uuid")
                    : inline.getOrDefault(parent, inline.lastEntry().getValue());
            inline.putLast(record.text("uuid"), agent);
            if (inline.size() > REMEMBERED_RECORDS) {
                inline.pollFirstEntry();
            }
        }
        return new SessionRef(ClaudeCode.SOURCE, agent.isEmpty() ? "sidechain" : agent, stem, headless);
    }

    /** Whether a record is the start-up noise of a subagent that was never given a task. */
    boolean isWarmup(SessionRef session, Json record) {
        if (!session.isSubagent()) {
            return false;
        }
        boolean root = !record.get("parentUuid").isPresent();
        if (root && Fields.content(record.get("message").get("content")).equals("Warmup")) {
            warmups.add(session.nativeId());
        }
        return warmups.contains(session.nativeId())
                || (root && isSubagentFile() && record.text("type").equals("assistant"));
    }

    /** The task that the file beside a subagent's transcript describes. */
    String description() {
        return WholeRecords.jsonOrAbsent(file.resolveSibling(stem + ".meta.json"))
                .text("description");
    }
}
