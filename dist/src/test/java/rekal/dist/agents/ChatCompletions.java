package rekal.dist.agents;

import static rekal.capture.json.Json.object;

import java.util.List;
import java.util.Map;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/** OpenAI's Chat Completions API, which several agents speak. */
final class ChatCompletions {
    private ChatCompletions() {}

    static List<String> offeredTools(Json request) {
        return request.get("tools").items().stream()
                .map(tool -> tool.get("function").text("name"))
                .toList();
    }

    /** The event that calls a tool. */
    static String call(String id, String tool, Object... arguments) {
        Map<String, Object> function = object("name", tool, "arguments", JsonText.write(object(arguments)));
        Map<String, Object> call = object("index", 0, "id", "call_" + id, "type", "function", "function", function);
        return chunk(id, "delta", object("tool_calls", List.of(call)));
    }

    /** All events of a reply. {@code call} is from {@link #call}, or empty. */
    static String events(Reply reply, String call) {
        String id = reply.id();
        Map<String, Object> usage =
                object("prompt_tokens", reply.inputTokens(), "completion_tokens", reply.outputTokens());
        usage.put("total_tokens", reply.inputTokens() + reply.outputTokens());
        return chunk(
                        id,
                        "delta",
                        object("role", "assistant", "content", reply.step().words()))
                + call
                + chunk(id, "delta", Map.of(), "finish_reason", call.isEmpty() ? "stop" : "tool_calls")
                + StandIn.event(object("id", id, "choices", List.of(), "usage", usage))
                + "data: [DONE]\n\n";
    }

    private static String chunk(String id, Object... fields) {
        Map<String, Object> choice = object(fields);
        choice.put("index", 0);
        return StandIn.event(object("id", id, "choices", List.of(choice)));
    }
}
