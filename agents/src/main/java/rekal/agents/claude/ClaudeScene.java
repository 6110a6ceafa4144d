package rekal.agents.claude;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rekal.agents.demo.Scene;
import rekal.agents.demo.SceneWriter;
import rekal.capture.json.Json;
import rekal.capture.session.Role;

/** Writes one of the demo's conversations as Claude Code would. */
final class ClaudeScene {
    private final Scene scene;
    private final List<Object> records = new ArrayList<>();
    private @Nullable String lastRecord;

    ClaudeScene(Scene scene) {
        this.scene = scene;
    }

    SceneWriter.DemoFile transcript() {
        records.add(Map.of("type", "ai-title", "aiTitle", scene.title()));
        for (Scene.Step step : scene.steps()) {
            switch (step) {
                case Scene.Said said when said.role() == Role.HUMAN -> add("user", said.time(), said.text());
                case Scene.Said said ->
                    add("assistant", said.time(), List.of(Map.of("type", "text", "text", said.text())));
                case Scene.Wrote wrote -> write(wrote);
            }
        }
        return new SceneWriter.DemoFile(".claude/projects/demo/" + scene.id() + ".jsonl", records);
    }

    private void write(Scene.Wrote file) {
        String call = "toolu_" + UUID.randomUUID();
        Object input = Map.of("file_path", scene.repository().resolve(file.path()), "content", file.content());
        add("assistant", file.time(), List.of(Map.of("type", "tool_use", "id", call, "name", "Write", "input", input)));
        add(
                "user",
                file.time(),
                List.of(Map.of("type", "tool_result", "tool_use_id", call, "content", "File created")));
    }

    private void add(String type, Instant time, Object content) {
        String id = UUID.randomUUID().toString();
        records.add(Json.object(
                "type",
                type,
                "uuid",
                id,
                "parentUuid",
                lastRecord,
                "sessionId",
                scene.id(),
                "timestamp",
                time,
                "cwd",
                scene.repository(),
                "gitBranch",
                "main",
                "message",
                Map.of("role", type, "content", content)));
        lastRecord = id;
    }
}
