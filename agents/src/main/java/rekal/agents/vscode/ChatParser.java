package rekal.agents.vscode;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.agents.events.PathTracker;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.session.Coverage;
import rekal.capture.session.Hashes;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/**
 * Turns a saved chat into events. Its one record is the whole chat, a list of requests.
 *
 * <p>A request holds its response twice: as the rounds between the model and its tools, and as the parts that the editor
 * showed. Only the rounds have the calls' arguments, so the parts are read where there are no rounds.
 */
final class ChatParser implements RecordParser {
    private static final String UNDONE = "undone";

    private final SessionTracker tracker;
    private final PathTracker path;
    private final RequestKeys keys;
    private final ChatEvents conversation;

    ChatParser(String id, String folder, Json state, EventSink sink) {
        path = new PathTracker(sink);
        tracker = new SessionTracker(CopilotChat.SOURCE, id, folder, Json.ABSENT, path);
        keys = new RequestKeys(state);
        conversation = new ChatEvents(tracker, keys::idOf);
    }

    @Override
    public Object state() {
        return keys.state();
    }

    static boolean hasRequests(Json chat) {
        return chat.get("requests").items().stream()
                .anyMatch(request -> request.get("message").get("text").isText());
    }

    @Override
    public RecordCounts.Kind kindOf(Json chat) {
        return RecordCounts.Kind.of(
                hasRequests(chat),
                chat.get("requests").isPresent() && chat.get("requests").items().isEmpty());
    }

    @Override
    public void accept(Json chat) {
        read(chat, Coverage.ALL_PROMPTS);
    }

    /** A request that is retried, edited or deleted leaves the list. */
    void read(Json chat, Coverage coverage) {
        if (!chat.get("requests").isPresent()) {
            return;
        }
        List<Json> requests = chat.get("requests").items();
        tracker.identify(idOf(chat, requests.isEmpty() ? Json.ABSENT : requests.getFirst()), null);
        tracker.at(chat.get("creationDate"));
        tracker.launch(false);
        for (int at = 0; at < requests.size(); at++) {
            Json request = requests.get(at);
            // Restoring a checkpoint only marks the later requests, so that it can be redone.
            Json removal = request.get("shouldBeRemovedOnSend");
            if ((removal.isObject() && !removal.get("afterUndoStop").isText())
                    || request.get("isHidden").isTrue()) {
                path.mark(UNDONE);
            }
            keys.startRequest(request.text("requestId"));
            if (isCopy(request, at, chat.number("creationDate"))) {
                tracker.fork();
                tracker.atUnknownTime();
            } else {
                tracker.at(request.get("timestamp"));
            }
            // A click on a button, or a notice from a terminal, is sent as a request too.
            if (!request.get("confirmation").isPresent()
                    && !request.get("isSystemInitiated").isTrue()) {
                conversation.prompt(request.get("message").text("text"));
            }
            // The rounds come with the result. Read before then, a response would be stored in both of its forms.
            if (request.get("result").isPresent() || at < requests.size() - 1) {
                response(request);
            }
        }
        // A fork is named after its original, whose title may have been forgotten there.
        tracker.title(TitleKind.GENERATED, chat.text("customTitle").startsWith("Forked: ") ? "" : chat.text("customTitle"));
        path.backTo(UNDONE);
        path.tell(hasRequests(chat) || requests.isEmpty() ? coverage : Coverage.SOME);
    }

    /** A fork gives each request that it copies the time of the fork, plus its index. Only the rounds keep their times. */
    private static boolean isCopy(Json request, int index, long created) {
        return request.number("timestamp") == created + index
                && request.get("result").get("metadata").get("toolCallRounds").items().stream()
                        .map(round -> round.number("timestamp"))
                        .anyMatch(time -> time > 0 && time < created);
    }

    /** An exported chat has no id of its own. */
    private String idOf(Json chat, Json first) {
        String id = requireNonNullElse(chat.textOrNull("sessionId"), tracker.id());
        return id.isEmpty()
                ? requireNonNullElse(
                        first.textOrNull("requestId"),
                        Hashes.key(first.toString()).toString())
                : id;
    }

    private void response(Json request) {
        Json result = request.get("result");
        Json metadata = result.get("metadata");
        List<Json> parts = request.get("response").items();
        ChatQuestions questions = new ChatQuestions(tracker, request.text("requestId"), parts);
        if (metadata.get("toolCallRounds").items().isEmpty()) {
            questions.rest();
            shownParts(request.text("requestId"), parts);
        } else {
            rounds(metadata, parts, questions);
            questions.rest();
        }
        // Newer editors list them, since a long response may need several.
        Stream.concat(metadata.get("summaries").items().stream(), Stream.of(metadata.get("summary")))
                .map(summary -> summary.text("text"))
                .distinct()
                .forEach(summary -> conversation.turn(Role.SUMMARY, summary));
        tracker.usage(
                request.text("requestId"),
                request.get("modelId").isText() ? request.text("modelId").replaceFirst("^copilot/", "") : null,
                tokens(request, "promptTokens"),
                Math.max(tokens(request, "completionTokens"), metadata.number("outputTokens")),
                0,
                0);
    }

    /** Versions of the editor keep a count in different places, and some in several. */
    private static long tokens(Json request, String name) {
        Json result = request.get("result");
        return Stream.of(request, result.get("usage"), result.get("metadata"))
                .mapToLong(holder -> holder.number(name))
                .max()
                .orElse(0);
    }

    private void rounds(Json metadata, List<Json> parts, ChatQuestions questions) {
        List<ToolInvocation> shown = parts.stream()
                .filter(ToolInvocation::isOne)
                .map(ToolInvocation::new)
                .collect(Collectors.toCollection(ArrayList::new));
        for (Json round : metadata.get("toolCallRounds").items()) {
            tracker.at(round.get("timestamp"));
            conversation.turn(Role.ASSISTANT, round.text("response"));
            for (Json call : round.get("toolCalls").items()) {
                String id = conversation.call(call.text("id"), call.text("name"), call.get("arguments"));
                Json result = metadata.get("toolCallResults").get(call.text("id"));
                ToolInvocation invocation = take(shown, call);
                String told = result.get("content").items().stream()
                        .map(item -> textOf(item.get("value")))
                        .collect(Collectors.joining("\n"))
                        .strip();
                if (result.isPresent() || invocation.part().isPresent()) {
                    tracker.result(id, invocation.outcome(told), invocation.output(told));
                }
                questions.ofCall(call, told);
            }
        }
    }

    /** Older editors show a call under an id of their own. Then a command is known by its text, less a leading "cd". */
    private static ToolInvocation take(List<ToolInvocation> shown, Json call) {
        String id = ChatEvents.modelsId(call.text("id"));
        String command = Tools.parsed(call.get("arguments")).text("command");
        for (int at = 0; at < shown.size(); at++) {
            ToolInvocation invocation = shown.get(at);
            if (ChatEvents.modelsId(invocation.id()).equals(id)
                    || (!invocation.command().isEmpty() && command.endsWith(invocation.command()))) {
                return shown.remove(at);
            }
        }
        return ToolInvocation.NONE;
    }

    /** A tool's output is a string, or a tree with strings at its leaves. */
    private static String textOf(Json value) {
        Json node = value.get("node").isPresent() ? value.get("node") : value;
        return node.text()
                + node.text("text")
                + node.get("children").items().stream().map(ChatParser::textOf).collect(Collectors.joining());
    }

    private void shownParts(String request, List<Json> parts) {
        StringBuilder answer = new StringBuilder();
        for (int at = 0; at < parts.size(); at++) {
            Json part = parts.get(at);
            switch (part.text("kind")) {
                case "" -> answer.append(part.text("value"));
                case "markdownContent" -> answer.append(part.get("content").text("value"));
                case "inlineReference" -> answer.append(nameOf(part.get("inlineReference")));
                case "textEditGroup" -> shownEdit(request + "/" + at, part);
                case "toolInvocationSerialized" -> {
                    answer.append("\n\n");
                    shownCall(new ToolInvocation(part));
                }
                default -> {}
            }
        }
        // An edit is shown inside a code block, which is empty without it.
        conversation.turn(
                Role.ASSISTANT,
                answer.toString().replaceAll("(?m)^`{3,}\\w*\\n\\s*^`{3,}$", "").replaceAll("\\n{3,}", "\n\n"));
    }

    private static String nameOf(Json reference) {
        String file = reference.text("path") + reference.get("uri").text("path");
        return requireNonNullElse(reference.textOrNull("name"), file.substring(file.lastIndexOf('/') + 1));
    }

    private void shownEdit(String id, Json part) {
        String text = part.get("edits").items().stream()
                .flatMap(group -> group.items().stream())
                .map(edit -> edit.text("text"))
                .collect(Collectors.joining("\n"));
        tracker.call(
                id, List.of(ToolUse.editing("textEdit", part.get("uri").textOrNull("path"), Written.of(text, ""))));
    }

    private void shownCall(ToolInvocation invocation) {
        String command = invocation.command();
        String tool = command.isEmpty() ? invocation.part().text("toolId") : "run_in_terminal";
        String id = conversation.call(invocation.id(), tool, new Json(Json.object("command", command)));
        tracker.result(id, invocation.outcome(""), invocation.output(""));
    }
}
