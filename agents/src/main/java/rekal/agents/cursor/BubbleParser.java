package rekal.agents.cursor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.agents.events.Dialogs;
import rekal.agents.events.PathTracker;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.TextCounts;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.json.Projection;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.session.Coverage;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;
import rekal.capture.session.Written;

/** Turns conversations of the database into events. A record is one conversation: its {@code data}, {@code bubbles} and {@code content_blobs}. */
final class BubbleParser implements RecordParser {
    static final String CONTENT = "composer.content.";

    private static final Projection BUBBLE = Projection.of("type text createdAt tokenCount modelInfo toolFormerData");
    private static final int USER = 1;
    private static final int ASSISTANT = 2;

    private final PathTracker path;
    private final SessionTracker tracker;
    private boolean whole = true;

    BubbleParser(String id, String folder, EventSink sink) {
        path = new PathTracker(sink);
        tracker = new SessionTracker(Cursor.SOURCE, id, folder, Json.ABSENT, path);
    }

    /** Call it after the last record. Restoring a checkpoint, or editing a prompt, cuts the list of bubbles. */
    void tellPath() {
        path.tell(whole ? Coverage.ALL_PROMPTS : Coverage.SOME);
    }

    static String workspaceOf(Json header) {
        return header.get("workspaceIdentifier").get("uri").text("fsPath");
    }

    /** A bubble without the files and rules that were attached to it. */
    static Json trimmed(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        List<Json> values = new ArrayList<>();
        return JsonText.parse(bytes, 0, bytes.length, BUBBLE, values) && !values.isEmpty()
                ? values.getFirst()
                : Json.ABSENT;
    }

    /** The keys of a file's content after an edit and before it; none for any other bubble. */
    static List<String> contentsOf(Json bubble) {
        Json tool = bubble.get("toolFormerData");
        Json result = tool.text("name").startsWith("edit") ? Tools.parsed(tool.get("result")) : Json.ABSENT;
        return result.get("afterContentId").isText()
                ? Stream.of("afterContentId", "beforeContentId")
                        .map(name -> result.text(name).replace(CONTENT, ""))
                        .toList()
                : List.of();
    }

    @Override
    public RecordCounts.Kind kindOf(Json record) {
        List<Json> bubbles = record.get("bubbles").items();
        return RecordCounts.Kind.of(bubbles.stream().anyMatch(bubble -> bubble.number("type") > 0), bubbles.isEmpty());
    }

    @Override
    public void accept(Json record) {
        Json data = record.get("data");
        tracker.identify(
                requireNonNullElse(record.textOrNull("id"), data.text("composerId")), record.textOrNull("parent"));
        tracker.moveTo(workspaceOf(record.get("head")));
        tracker.at(data.get("createdAt"));
        tracker.launch(false);
        tracker.title(TitleKind.GENERATED, data.text("name"));
        CursorIds ids = new CursorIds(new TextCounts(Json.ABSENT));
        List<Json> bubbles = record.get("bubbles").items();
        // A chat with no bubbles may be kept in its transcript alone.
        whole &= record.get("parent").isPresent()
                || (data.isPresent() && !bubbles.isEmpty() && bubbles.stream().allMatch(Json::isPresent));
        for (int at = 0; at < bubbles.size(); at++) {
            Json bubble = bubbles.get(at);
            tracker.at(bubble.get("createdAt"));
            // Ids are made of the text, so an unfinished answer would be stored next to the finished one.
            boolean growing = at == bubbles.size() - 1 && data.text("status").equals("generating");
            if (bubble.number("type") == USER) {
                String text = bubble.text("text");
                tracker.turn(ids.turn(Role.HUMAN, text), Role.HUMAN, CursorPrompts.WORDS.of(text));
            } else if (bubble.number("type") == ASSISTANT && !growing) {
                answer(bubble, ids, data.get("modelConfig").textOrNull("modelName"));
                call(bubble, ids, record.get("content_blobs"));
            }
        }
    }

    private void answer(Json bubble, CursorIds ids, @Nullable String model) {
        String id = ids.turn(Role.ASSISTANT, bubble.text("text"));
        Json tokens = bubble.get("tokenCount");
        tracker.turn(id, Role.ASSISTANT, bubble.text("text"));
        if (!bubble.text("text").isBlank() || tokens.number("outputTokens") > 0) {
            tracker.usage(id, model, tokens.number("inputTokens"), tokens.number("outputTokens"), 0, 0);
        }
    }

    private void call(Json bubble, CursorIds ids, Json contents) {
        Json tool = bubble.get("toolFormerData");
        if (!tool.get("name").isText()) {
            return;
        }
        Json arguments = Tools.parsed(tool.get(tool.get("params").isPresent() ? "params" : "rawArgs"));
        String id = ids.call(Tools.uses(tool.text("name"), arguments, tracker.folder()));
        tracker.call(id, tool.text("name"), arguments);
        Json result = Tools.parsed(tool.get("result"));
        boolean refused = result.get("rejected").isTrue()
                || tool.text("status").equals("cancelled")
                || tool.text("userDecision").equals("rejected");
        // A command that fails has the status "completed".
        long exitCode = result.number("exitCode");
        Outcome outcome = Tools.outcome(refused, tool.text("status").equals("error") || exitCode != 0);
        if (outcome != Outcome.OK || tool.text("status").equals("completed")) {
            String output =
                    (exitCode == 0 ? "" : "Exit code " + exitCode + "\n") + result.text("output") + tool.text("error");
            tracker.result(id, outcome, output, written(bubble, contents), answers(arguments, result));
        }
    }

    /** An answer names the options that were chosen by their ids, which only its own question keeps apart. */
    private static Json answers(Json arguments, Json result) {
        List<String> said = new ArrayList<>();
        for (Json answer : result.get("answers").items()) {
            List<String> chosen = answer.get("selectedOptionIds").texts();
            arguments.get("questions").items().stream()
                    .filter(question -> question.text("id").equals(answer.text("questionId")))
                    .flatMap(question -> question.get("options").items().stream())
                    .filter(option -> chosen.contains(option.text("id")))
                    .forEach(option -> said.add(option.text("label")));
            said.add(answer.text("freeformText"));
        }
        return Dialogs.answers(said);
    }

    private static Written written(Json bubble, Json contents) {
        List<String> versions = contentsOf(bubble).stream().map(contents::text).toList();
        if (!versions.isEmpty() && !versions.getFirst().isEmpty()) {
            return Written.of(versions.getFirst(), versions.getLast());
        }
        return Written.of(
                bubble.get("toolFormerData").get("additionalData").get("precomputedDiff").get("lines").items().stream()
                        .filter(line -> line.text("type").equals("added"))
                        .map(line -> line.text("content"))
                        .collect(Collectors.joining("\n")),
                "");
    }
}
