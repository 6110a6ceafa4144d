package rekal.agents.gemini;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.agents.events.PathTracker;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.TextCounts;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.json.Projection;
import rekal.capture.reader.Fields;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.reader.TypedWords;
import rekal.capture.session.Hashes;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;

/** Turns a chat's records into events. A chat that is one object is a header with a list of messages. */
final class GeminiParser implements RecordParser {
    private static final String MESSAGE = """
            id timestamp type model tokens content.text content.thought displayContent toolCalls.id toolCalls.name toolCalls.args
            toolCalls.status toolCalls.timestamp toolCalls.result.functionResponse.response toolCalls.resultDisplay.fileDiff""";
    private static final Projection FIELDS =
            Projection.of("sessionId startTime summary $rewindTo $patch.removeIds $set.summary "
                    + MESSAGE + (" " + MESSAGE).replaceAll("\\s+", " messages.")
                    + (" " + MESSAGE).replaceAll("\\s+", " \\$set.messages."));
    private static final String SHELL_ESCAPE = "I ran the following shell command:\n```sh\n";
    private static final String SNAPSHOT = "<state_snapshot>";
    private static final String ACKNOWLEDGEMENT = "Got it. Thanks for the ";

    /** What the shell tool adds below a command's output. Lines of the output that look the same come before it. */
    private static final Pattern ENDING = Pattern.compile(
            "(?:^|\\n)(?:Error: .*\\n)?(?:Exit Code: (\\S+)\\n?)?(?:Signal: (\\S+)\\n?)?(?:Background PIDs: .*\\n?)?(?:Process Group PGID: .*)?\\z");

    private static final int ENDING_LENGTH = 2000;
    private static final String INTERRUPTED = "[The previous response was interrupted before it completed.]";

    /** Saved states count messages by their text without these tags, so this list must not change. */
    private static final TypedWords CONTEXT = TypedWords.without("session_context", "system_note");

    static final TypedWords WORDS =
            TypedWords.without("session_context", "loaded_context", "hook_context", "system_note");

    private final SessionTracker tracker;
    private final PathTracker path;
    private final Predicate<String> isHeadless;
    private final @Nullable String parent;
    private final TextCounts said;

    /** By the hash of its text, the id under which a message was last told. A compaction repeats it under another. */
    private final Map<Long, String> toldAs = new HashMap<>();

    private final Compressions compressions = new Compressions();

    private boolean prompted;
    private boolean isWholeChat;

    /** Whether a summary has been appended, and the kept turns that follow it have not ended. */
    private boolean compressing;

    GeminiParser(
            String name,
            @Nullable String parent,
            String folder,
            Predicate<String> isHeadless,
            Json state,
            PathTracker path) {
        this.path = path;
        this.isHeadless = isHeadless;
        this.parent = parent;
        tracker = new SessionTracker(Gemini.SOURCE, name, folder, state, path);
        said = new TextCounts(state.get("said"));
        prompted = state.get("prompted").isTrue();
        compressing = state.get("compressing").isTrue();
    }

    /** For a chat that is one object. Without its messages it would pass for a log's header. */
    GeminiParser ofWholeChat() {
        isWholeChat = true;
        return this;
    }

    @Override
    public Projection fields() {
        return FIELDS;
    }

    @Override
    public Object state() {
        return tracker.state("said", said.state(), "prompted", prompted, "compressing", compressing);
    }

    @Override
    public RecordCounts.Kind kindOf(Json record) {
        if (isWholeChat && !record.get("messages").isPresent()) {
            return RecordCounts.Kind.UNKNOWN;
        }
        return RecordCounts.Kind.of(
                isMessage(record) || record.get("messages").items().stream().anyMatch(GeminiParser::isMessage),
                record.get("messages").items().stream().allMatch(GeminiParser::isNotice)
                        && (isNotice(record)
                                || Stream.of("sessionId", "$set", "$patch", "$rewindTo")
                                        .anyMatch(name -> record.get(name).isPresent())));
    }

    private static boolean isMessage(Json record) {
        return Set.of("user", "gemini").contains(record.text("type"));
    }

    private static boolean isNotice(Json record) {
        return Set.of("info", "error", "warning").contains(record.text("type"));
    }

    @Override
    public void accept(Json record) {
        if (record.get("sessionId").isText()) {
            tracker.identify(record.text("sessionId"), parent);
            tracker.at(record.get("startTime"));
        }
        tracker.launch(false);
        for (Json header : List.of(record, record.get("$set"))) {
            TextCounts retelling = new TextCounts(Json.ABSENT);
            for (Json message : header.get("messages").items()) {
                compressing = false;
                note(message);
                message(
                        message,
                        text(message).isEmpty()
                                ? header.equals(record)
                                : said.isNews(retelling, message.text("type"), text(message)));
            }
            tracker.title(TitleKind.GENERATED, header.text("summary"));
        }
        if (record.get("$rewindTo").isText()) {
            path.backTo(compressions.originalOf(record.text("$rewindTo")));
        }
        if (record.get("$patch").isPresent()) {
            patch(record.get("$patch"));
        } else {
            appended(record);
        }
    }

    /** What a patch removes was summed up or written anew. It was not taken back. */
    private void patch(Json patch) {
        compressing = false;
        Set<String> removed = Set.copyOf(patch.get("removeIds").texts());
        if (!removed.isEmpty()) {
            path.needWholeLog();
        }
        compressions.remove(removed).forEach(tracker::retelling);
    }

    /** After a summary, words that were said before are known as kept turns at once. So a capture need not wait for the patch. */
    private void appended(Json record) {
        boolean retells = false;
        if (isMessage(record)) {
            String text = text(record);
            note(record);
            compressing = roleOf(record, text) == Role.SUMMARY || (compressing && !isGenerated(record));
            retells = compressing && !text.isEmpty() && said.count(record.text("type"), text) > 0;
        }
        if (retells) {
            tracker.retelling(record.text("id"));
        }
        message(record, !retells);
    }

    private void note(Json message) {
        if (isMessage(message) && message.get("id").isText()) {
            String text = text(message);
            compressions.add(new Compressions.Message(
                    message.text("id"),
                    text.isEmpty() ? 0 : Hashes.line(message.text("type") + text),
                    roleOf(message, text) == Role.SUMMARY
                            || (text.isEmpty()
                                    && Fields.content(message.get("content")).startsWith("<session_context>")),
                    isGenerated(message)));
        }
    }

    /** A message that is written anew has only its content. */
    private static boolean isGenerated(Json message) {
        return message.get("model").isText() || message.get("tokens").isPresent();
    }

    /** A repeated message (not {@code news}) may have a new id, so only its calls, which keep their ids, are emitted again. */
    private void message(Json message, boolean news) {
        if (!isMessage(message)) {
            if (message.get("id").isText()) {
                path.mark(message.text("id"));
            }
            return;
        }
        String text = text(message);
        tracker.at(message.get("timestamp"));
        if (news) {
            String counted = said.add(message.text("type"), text);
            String id = requireNonNullElse(message.textOrNull("id"), counted);
            path.mark(id);
            toldAs.put(Hashes.text(text), id);
            Role role = roleOf(message, text);
            String words = switch (role) {
                case SUMMARY -> Fields.without(text, "scratchpad");
                case HUMAN -> WORDS.of(text);
                case ASSISTANT, PLAN -> text.equals(INTERRUPTED) ? "" : text;
            };
            if (role == Role.HUMAN && !prompted && !words.isEmpty()) {
                prompted = true;
                tracker.headless(isHeadless.test(tracker.id()));
            }
            tracker.turn(id, role, words);
            Json tokens = message.get("tokens");
            if (tokens.isPresent() || message.get("model").isText()) {
                tracker.usage(
                        id,
                        message.textOrNull("model"),
                        tokens.number("input") - tokens.number("cached") + tokens.number("tool"),
                        tokens.number("output") + tokens.number("thoughts"),
                        tokens.number("cached"),
                        0);
            }
        } else {
            path.alias(message.text("id"), text.isEmpty() ? "" : toldAs.getOrDefault(Hashes.text(text), ""));
            tracker.keep(message.text("id"), path);
        }
        message.get("toolCalls").items().forEach(call -> call(call, message));
    }

    private static Role roleOf(Json message, String text) {
        if (message.text("type").equals("gemini")) {
            return Role.ASSISTANT;
        }
        return text.startsWith(SNAPSHOT) || (text.startsWith("<scratchpad>") && text.contains(SNAPSHOT))
                ? Role.SUMMARY
                : Role.HUMAN;
    }

    private static String text(Json message) {
        Json content =
                message.get(Fields.content(message.get("displayContent")).isBlank() ? "content" : "displayContent");
        String text = content.isText()
                ? content.text()
                : content.items().stream()
                        .filter(part -> !part.get("thought").isTrue())
                        .map(Fields::content)
                        // Files named with @ are appended to the prompt.
                        .takeWhile(part -> !part.strip().startsWith("--- Content from referenced files"))
                        .collect(Collectors.joining("\n"));
        if (text.startsWith(SHELL_ESCAPE)) {
            return "!" + text.substring(SHELL_ESCAPE.length()).split("\n```", 2)[0];
        }
        return (text.startsWith(ACKNOWLEDGEMENT) && text.endsWith("context!")) || text.matches("/\\w+\\s*")
                ? ""
                : CONTEXT.of(text);
    }

    private void call(Json call, Json message) {
        Outcome outcome = switch (call.text("status")) {
            case "success" -> Outcome.OK;
            case "error" -> Outcome.ERROR;
            case "cancelled" -> Outcome.REFUSED;
            default -> null;
        };
        // One that awaits approval is written again when it has ended.
        if (outcome != null || !call.get("status").isPresent()) {
            String id = requireNonNullElse(call.textOrNull("id"), message.text("id") + call.get("args"));
            tracker.at(call.get("timestamp"));
            tracker.call(id, call.text("name"), call.get("args"));
            String output = call.get("result").items().stream()
                    .map(part -> part.get("functionResponse").get("response"))
                    .map(response -> response.text("error") + unwrapped(response.text("output")))
                    .collect(Collectors.joining("\n"));
            // The status is "success" whenever the shell could be started.
            boolean failed =
                    outcome != Outcome.REFUSED && call.text("name").contains("shell") && tellsOfFailure(output);
            tracker.result(
                    id,
                    failed ? Outcome.ERROR : requireNonNullElse(outcome, Outcome.OK),
                    output.replaceFirst("(?m)^Output: (?:\\(empty\\))?", ""),
                    Tools.written(call.get("resultDisplay").text("fileDiff")),
                    Json.ABSENT);
        }
    }

    private static String unwrapped(String output) {
        // What a hook adds comes after all that the tool said.
        return output.replaceFirst("\\n\\n<hook_context>[^<]*+</hook_context>\\s*\\z", "")
                .replaceFirst("\\A<untrusted_context>\\n", "")
                .replaceFirst("\\n</untrusted_context>\\s*\\z", "");
    }

    private static boolean tellsOfFailure(String output) {
        String text = output.strip();
        Matcher ending = ENDING.matcher(text.substring(Math.max(0, text.length() - ENDING_LENGTH)));
        return ending.find()
                && Stream.of(ending.group(1), ending.group(2))
                        .anyMatch(code -> code != null && !code.equals("0") && !code.equals("(none)"));
    }
}
