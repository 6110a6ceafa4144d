package rekal.agents.antigravity;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Git;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.Fields;

/** The command's list of all prompts, which says in what folder each was typed. The editor keeps none. */
record PromptHistory(Path file) {
    private static final Duration SAME_MOMENT = Duration.ofSeconds(10);

    static PromptHistory of(Path conversations) {
        return new PromptHistory(conversations.resolveSibling("history.jsonl"));
    }

    /** By conversation, the first folder that is named for it. */
    Map<String, String> workspaces() {
        Map<String, String> workspaces = new HashMap<>();
        entries().forEach(entry -> workspaces.putIfAbsent(entry.text("conversationId"), entry.text("workspace")));
        return workspaces;
    }

    /** A first prompt is listed before its conversation has an id, so its words and time must tell. Empty if they do not. */
    String workspaceOf(String prompt, Instant time) {
        List<String> folders = entries()
                .filter(entry -> entry.text("display").strip().equals(prompt)
                        && isNear(Fields.time(entry.get("timestamp")), time))
                .map(entry -> entry.text("workspace"))
                .distinct()
                .toList();
        return folders.size() == 1 ? folders.getFirst() : "";
    }

    private static boolean isNear(@Nullable Instant listed, Instant time) {
        return listed != null && Duration.between(listed, time).abs().compareTo(SAME_MOMENT) <= 0;
    }

    private Stream<Json> entries() {
        return Git.linesOf(file).stream().map(JsonText::parse);
    }
}
