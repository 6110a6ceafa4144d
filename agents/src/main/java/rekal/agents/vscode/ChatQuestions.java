package rekal.agents.vscode;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.agents.events.Dialogs;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.session.Role;

/**
 * Tells what one response asked the person, and what they answered: its carousels of questions, and its plans to review.
 *
 * <p>The ids are not counted with the chat's other texts. An answer "yes" would else change the key of a later prompt "yes".
 */
final class ChatQuestions {
    private static final Set<String> KINDS = Set.of("questionCarousel", "planReview");
    private static final Pattern ASKING_TOOL = Pattern.compile("(?i)(?:vscode_|copilot_)?ask_?questions");

    /** With nobody there, the editor answers in the person's name. */
    private static final String NOBODY_THERE = "The user is not available to respond";

    private final SessionTracker tracker;
    private final String request;
    private final List<Json> untold;
    private int told;

    ChatQuestions(SessionTracker tracker, String request, List<Json> parts) {
        this.tracker = tracker;
        this.request = request;
        untold = parts.stream()
                .filter(part -> KINDS.contains(part.text("kind")))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** Tells what a call asked, if anything. {@code output} has the answers too, where the editor saved the part before they came. */
    void ofCall(Json call, String output) {
        boolean asks = ASKING_TOOL.matcher(call.text("name")).matches();
        String id = ChatEvents.modelsId(call.text("id"));
        Json part = Stream.concat(
                        untold.stream()
                                .filter(shown -> ChatEvents.modelsId(shown.text("resolveId"))
                                        .equals(id)),
                        untold.stream()
                                .filter(shown -> asks && shown.get("questions").isPresent()))
                .findFirst()
                .orElse(Json.ABSENT);
        if (untold.remove(part)) {
            tell(part, Tools.parsed(new Json(output)).get("answers"));
        } else if (asks) {
            tell(
                    Tools.parsed(call.get("arguments")),
                    Tools.parsed(new Json(output)).get("answers"));
        }
    }

    /** Tells those that no call has claimed. */
    void rest() {
        untold.forEach(part -> tell(part, Json.ABSENT));
        untold.clear();
    }

    private void tell(Json part, Json answersInOutput) {
        String id = request + "/" + told++;
        Json data = part.get("data");
        if (part.text("kind").equals("planReview")) {
            tracker.turnInOrder("plan " + id, Role.PLAN, part.text("content"));
            tracker.turnInOrder("answer " + id, Role.HUMAN, data.text("feedback"));
            return;
        }
        tracker.turnInOrder("question " + id, Role.ASSISTANT, questions(part));
        // What a terminal asks for may be a password.
        if (!part.get("autoReply").isTrue() && !part.get("terminalId").isText()) {
            tracker.turnInOrder(
                    "answer " + id,
                    Role.HUMAN,
                    answers((data.isPresent() ? data : answersInOutput).fields().values()));
        }
    }

    private static String questions(Json part) {
        return part.get("questions").items().stream()
                .map(question -> new Json(Json.object(
                        "question",
                        wording(question),
                        "options",
                        question.get("options").value())))
                .map(Dialogs::questions)
                .collect(Collectors.joining("\n"));
    }

    /** A message is a string, or Markdown in an object. */
    private static String wording(Json question) {
        return requireNonNullElse(
                question.get("message").textOrNull("value"),
                requireNonNullElse(question.textOrNull("question", "message", "title"), ""));
    }

    private static String answers(Collection<Json> answers) {
        return answers.stream()
                .flatMap(answer -> answer.isObject()
                        ? Stream.of("selectedValue", "selectedValues", "selected", "freeformValue", "freeText")
                                .map(answer::get)
                        : Stream.of(answer))
                .flatMap(value -> value.isText() ? Stream.of(value.text()) : value.texts().stream())
                .filter(text -> !text.isBlank() && !text.startsWith(NOBODY_THERE))
                .collect(Collectors.joining("\n"));
    }
}
