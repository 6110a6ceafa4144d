package rekal.testkit.transcripts;

import static rekal.testkit.Jsons.object;
import static rekal.testkit.transcripts.RewindingAgents.all;
import static rekal.testkit.transcripts.RewindingAgents.append;
import static rekal.testkit.transcripts.RewindingAgents.block;
import static rekal.testkit.transcripts.RewindingAgents.ifEdits;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rekal.testkit.CodexRollout;
import rekal.testkit.transcripts.RewindingAgents.Exchange;

/** Codex's sample rollouts. {@link CodexRollout} builds any other. */
public final class CodexFiles {
    /** A tool's call and its output, as {@code /import} writes them into an answer. */
    public static final String IMPORTED_CALL =
            "[external_agent_tool_call: Bash]\ncommand: cat kingfisher\n[/external_agent_tool_call]";

    public static final String IMPORTED_RESULT = """
            [external_agent_tool_result: error]
            a kingfisher
            [/external_agent_tool_result]
            another kingfisher
            [/external_agent_tool_result]""";

    private CodexFiles() {}

    /** Three turns that {@code /import} copied, with "kingfisher" in all that is not to be kept, and then a new exchange. */
    public static CodexRollout importedFromClaude(Fixtures fixtures) {
        return fixtures.codex()
                .meta()
                .event("task_started", "turn_id", "external-import-turn-1")
                .exchange(
                        "<system-reminder>a kingfisher</system-reminder>\nCap the delay",
                        "Looking.\n\n" + IMPORTED_CALL)
                .message("assistant", IMPORTED_RESULT)
                .message("assistant", "It is capped.")
                .event("task_started", "turn_id", "external-import-turn-2")
                .message("user", "<bash-stdout>a kingfisher</bash-stdout>")
                .turn()
                .exchange("Now add jitter", "Added.");
    }

    static Path rollout(Fixtures fixtures) {
        CodexRollout rollout = fixtures.codex().meta().turn();
        String patch = "*** Begin Patch\n*** Add File: a.txt\n+" + Fixtures.lineOf(rollout.file) + "\n*** End Patch";
        return rollout.exchange(Fixtures.REQUEST, Fixtures.ANSWER).custom("apply_patch", patch, "Success.").file;
    }

    static void reverting(RewindingAgents story) {
        String name = ".codex/sessions/2026/02/01/rollout-2026-02-01T10-00-00-" + story.id;
        Map<String, Object> meta = object("id", story.id, "cwd", story.folder, "source", "cli");
        Path first = story.write(name + ".jsonl", line(story.start, "session_meta", meta));
        append(first, all(story.kept, each -> turn(story, each)));
        if (!story.kept.isEmpty()) {
            meta.put(
                    "history_base",
                    object(
                            "thread_id",
                            story.id,
                            "end_byte_offset",
                            first.toFile().length()));
        }
        append(first, turn(story, story.undone));
        story.between.run();
        Path second =
                story.write(name + "_" + story.next.id() + ".jsonl", line(story.next.time(), "session_meta", meta));
        append(second, turn(story, story.next));
    }

    private static List<?> turn(RewindingAgents story, Exchange exchange) {
        String patch = "*** Begin Patch\n*** Add File: " + story.file + "\n" + story.text.replaceAll("(?m)^", "+")
                + "\n*** End Patch";
        List<Object> items = new ArrayList<>(List.of(
                object("type", "message", "role", "user", "content", List.of(block(exchange.prompt()))),
                object("type", "message", "role", "assistant", "content", List.of(block(exchange.answer())))));
        items.addAll(ifEdits(
                exchange,
                object("type", "custom_tool_call", "name", "apply_patch", "call_id", story.id, "input", patch)));
        return Stream.concat(
                        Stream.of(line(exchange.time(), "turn_context", object("turn_id", exchange.id()))),
                        items.stream().map(item -> line(exchange.time(), "response_item", item)))
                .toList();
    }

    private static Object line(Instant time, String type, Object payload) {
        return object("timestamp", time.toString(), "type", type, "payload", payload);
    }
}
