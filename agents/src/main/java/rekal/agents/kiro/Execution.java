package rekal.agents.kiro;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/** What the older IDE's agent did about one prompt: its log of actions, and its chat with the model. Either may be absent. */
record Execution(Json log, Json chat) {
    static final Execution UNKNOWN = new Execution(Json.ABSENT, Json.ABSENT);

    /** What the session's own file has in place of the answer. */
    static final String STUB = "On it.";

    private static final Set<String> NO_ANSWERS = Set.of("", STUB, "I will follow these instructions.");

    Json startTime() {
        return (log.isPresent() ? log : chat.get("metadata")).get("startTime");
    }

    @Nullable
    String model() {
        return chat.get("metadata").textOrNull("modelId");
    }

    /** All that the agent said. Empty if that is not known. */
    String answer(String prompt) {
        String said = joined(log.get("actions").items().stream()
                .filter(action -> action.text("actionType").equals("say"))
                .map(action -> action.get("output").text("message")));
        return said.isEmpty() ? answerInChat(prompt) : said;
    }

    /** The chat repeats the earlier exchanges, and Kiro adds messages of its own in the person's name. */
    private String answerInChat(String prompt) {
        List<Json> messages = chat.get("chat").items();
        int lastOfPerson = -1;
        int lastWithPrompt = -1;
        for (int at = 0; at < messages.size(); at++) {
            String text = Fields.content(messages.get(at).get("content"));
            if (messages.get(at).text("role").equals("human") && !text.isBlank()) {
                lastOfPerson = at;
                lastWithPrompt = !prompt.isBlank() && text.contains(prompt.strip()) ? at : lastWithPrompt;
            }
        }
        return joined(messages.stream()
                .skip((lastWithPrompt < 0 ? lastOfPerson : lastWithPrompt) + 1L)
                .filter(message -> message.text("role").equals("bot"))
                .map(message -> Fields.without(Fields.content(message.get("content")), "tool_use")));
    }

    private static String joined(Stream<String> texts) {
        return texts.map(String::strip)
                .filter(text -> !NO_ANSWERS.contains(text))
                .collect(Collectors.joining("\n\n"));
    }

    void tellCalls(String id, SessionTracker tracker) {
        List<Json> actions = log.get("actions").items();
        for (int at = 0; at < actions.size(); at++) {
            Json action = actions.get(at);
            String state = action.text("actionState");
            List<ToolUse> uses = uses(action.text("actionType"), action.get("input"), tracker.folder());
            // A stored call cannot be changed, and the text of an edit is whole only at its end.
            if (uses.isEmpty() || state.matches("Running|Pending.*")) {
                continue;
            }
            String call = id + "/" + requireNonNullElse(action.textOrNull("actionId"), Integer.toString(at));
            Json output = action.get("output");
            tracker.at(action.get("emittedAt"));
            tracker.callInOrder(call, uses);
            tracker.markResultInOrder(call);
            tracker.result(
                    call,
                    Tools.outcome(
                            state.matches("Rejected|Cancell?ed"),
                            state.equals("Error") || output.number("exitCode") != 0),
                    (action.text("errorMessage") + "\n" + output.text("output")).strip());
        }
    }

    /** Empty for an action that touches no file and runs nothing. An edit has the file's text before and after. */
    private static List<ToolUse> uses(String type, Json input, String folder) {
        String path = Fields.path(input.textOrNull("file", "path"), folder);
        String after = input.text("modifiedContent");
        String before = input.text("originalContent");
        return switch (type) {
            case "create", "write" -> List.of(ToolUse.editing(type, path, Written.wholeFile(after, before)));
            case "replace", "append" -> List.of(ToolUse.editing(type, path, Written.of(after, before)));
            case "delete" -> List.of(ToolUse.editing(type, path, Written.deletedFile(before)));
            case "runCommand" ->
                List.of(ToolUse.plain(type, null, input.textOrNull("command"))
                        .in(requireNonNullElse(Fields.path(input.textOrNull("cwd"), folder), folder)));
            case "readFiles" ->
                input.get("files").items().stream()
                        .map(file -> ToolUse.plain(type, Fields.path(file.textOrNull("path"), folder), null))
                        .toList();
            default -> path == null ? List.of() : List.of(ToolUse.plain(type, path, null));
        };
    }
}
