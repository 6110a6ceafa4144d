package rekal.agents.cline;

import java.nio.file.Path;
import java.util.Map;
import rekal.capture.json.Json;
import rekal.capture.reader.WholeRecords;

/** A compaction leaves a session's messages as they are. The shorter history, with the latest summary, is a file beside them. */
final class CompactedHistory {
    private CompactedHistory() {}

    /** The summary as a message, timed like any other. Absent if there is none. */
    static Json summaryBeside(Path messages) {
        String name = String.valueOf(messages.getFileName());
        if (!name.endsWith(Cline.MESSAGES)) {
            return Json.ABSENT;
        }
        Path file = messages.resolveSibling(name.replace(Cline.MESSAGES, ".compaction.json"));
        for (Json message : WholeRecords.jsonOrAbsent(file).get("messages").items()) {
            Json metadata = message.get("metadata");
            if (metadata.text("kind").equals("compaction_summary") && metadata.number("generatedAt") > 0) {
                Map<String, Json> fields = message.fields();
                fields.put("ts", metadata.get("generatedAt"));
                return new Json(fields);
            }
        }
        return Json.ABSENT;
    }
}
