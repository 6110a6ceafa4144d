package rekal.engine.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/** One conversation of {@code story.json}, written as its agent would have written it. */
final class Scene {
    private static final Duration STEP = Duration.ofSeconds(40);

    private final Json story;
    private final Path repository;
    private final String id = UUID.randomUUID().toString();
    private final List<String> lines = new ArrayList<>();
    private Instant time;
    private @Nullable String lastRecord;

    Scene(Json story, Path repository, Instant now) {
        this.story = story;
        this.repository = repository;
        this.time = now.minus(Duration.ofDays(story.number("daysAgo"))).truncatedTo(ChronoUnit.SECONDS);
    }

    /** Empty if the work was dropped. */
    Optional<String> commitMessage() {
        return Optional.ofNullable(story.textOrNull("commit"));
    }

    /** Writes the conversation below a home folder, and its edits into the repository. */
    void play(Path home) throws IOException {
        boolean codex = story.text("agent").equals("codex");
        if (codex) {
            codex(
                    "session_meta",
                    Json.object("id", id, "cwd", repository.toString(), "git", Json.object("branch", "main")));
        } else {
            lines.add(JsonText.write(Json.object("type", "ai-title", "aiTitle", story.text("title"))));
        }
        for (Json step : story.get("steps").items()) {
            time = time.plus(STEP);
            if (step.get("path").isText()) {
                write(repository.resolve(step.text("path")), step.text("content"));
            }
            if (codex) {
                codexStep(step);
            } else {
                claudeStep(step);
            }
        }
        write(
                home.resolve(
                        codex ? ".codex/sessions/rollout-" + id + ".jsonl" : ".claude/projects/demo/" + id + ".jsonl"),
                String.join("\n", lines) + "\n");
    }

    private void claudeStep(Json step) {
        if (step.get("human").isText()) {
            claude("user", step.text("human"));
        } else if (step.get("assistant").isText()) {
            claude("assistant", List.of(Json.object("type", "text", "text", step.text("assistant"))));
        } else {
            String call = "toolu_" + UUID.randomUUID();
            claude(
                    "assistant",
                    List.of(Json.object(
                            "type",
                            "tool_use",
                            "id",
                            call,
                            "name",
                            "Write",
                            "input",
                            Json.object(
                                    "file_path",
                                    repository.resolve(step.text("path")).toString(),
                                    "content",
                                    step.text("content")))));
            claude("user", List.of(Json.object("type", "tool_result", "tool_use_id", call, "content", "File created")));
        }
    }

    private void claude(String type, Object content) {
        String record = UUID.randomUUID().toString();
        lines.add(JsonText.write(Json.object(
                "type",
                type,
                "uuid",
                record,
                "parentUuid",
                lastRecord,
                "sessionId",
                id,
                "timestamp",
                time,
                "cwd",
                repository.toString(),
                "gitBranch",
                "main",
                "message",
                Json.object("role", type, "content", content))));
        lastRecord = record;
    }

    private void codexStep(Json step) {
        if (step.get("path").isText()) {
            String call = "call_" + UUID.randomUUID();
            String added =
                    step.text("content").lines().map(line -> "+" + line + "\n").collect(Collectors.joining());
            codex(
                    "response_item",
                    Json.object(
                            "type",
                            "custom_tool_call",
                            "name",
                            "apply_patch",
                            "call_id",
                            call,
                            "input",
                            "*** Begin Patch\n*** Add File: " + step.text("path") + "\n" + added + "*** End Patch"));
            codex(
                    "response_item",
                    Json.object("type", "custom_tool_call_output", "call_id", call, "output", "Success."));
        } else {
            codex(
                    "response_item",
                    Json.object(
                            "type",
                            "message",
                            "role",
                            step.get("human").isText() ? "user" : "assistant",
                            "content",
                            List.of(Json.object("text", step.textOrNull("human", "assistant")))));
        }
    }

    private void codex(String type, Object payload) {
        lines.add(JsonText.write(Json.object("timestamp", time, "type", type, "payload", payload)));
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
