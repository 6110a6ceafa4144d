package rekal.agents.codex;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import rekal.agents.demo.Scene;
import rekal.agents.demo.SceneWriter;
import rekal.agents.events.ApplyPatch;
import rekal.capture.session.Role;

/** Writes one of the demo's conversations as Codex would. */
final class CodexScene {
    private record Line(Instant timestamp, String type, Map<String, Object> payload) {}

    private CodexScene() {}

    static SceneWriter.DemoFile transcriptOf(Scene scene) {
        List<Object> records = new ArrayList<>();
        records.add(new Line(
                scene.start(),
                "session_meta",
                Map.of("id", scene.id(), "cwd", scene.repository(), "git", Map.of("branch", "main"))));
        for (Scene.Step step : scene.steps()) {
            itemsOf(step).forEach(item -> records.add(new Line(step.time(), "response_item", item)));
        }
        return new SceneWriter.DemoFile(".codex/sessions/rollout-" + scene.id() + ".jsonl", records);
    }

    private static List<Map<String, Object>> itemsOf(Scene.Step step) {
        return switch (step) {
            case Scene.Said said ->
                List.of(Map.of(
                        "type",
                        "message",
                        "role",
                        said.role() == Role.HUMAN ? "user" : "assistant",
                        "content",
                        List.of(Map.of("text", said.text()))));
            case Scene.Wrote file -> {
                String call = "call_" + UUID.randomUUID();
                String added =
                        file.content().lines().map(line -> "+" + line + "\n").collect(Collectors.joining());
                String patch = "*** Begin Patch\n*** Add File: " + file.path() + "\n" + added + "*** End Patch";
                yield List.of(
                        Map.of("type", "custom_tool_call", "name", ApplyPatch.TOOL, "call_id", call, "input", patch),
                        Map.of("type", "custom_tool_call_output", "call_id", call, "output", "Success."));
            }
        };
    }
}
