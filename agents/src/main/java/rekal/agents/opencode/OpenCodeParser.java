package rekal.agents.opencode;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rekal.agents.events.PathTracker;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.TextCounts;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Fields;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.reader.TypedWords;
import rekal.capture.session.Coverage;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;
import rekal.capture.session.Written;

/** Turns a session into events. Its records are those of {@code opencode export}: the session's {@code info}, then messages with their parts. */
final class OpenCodeParser implements RecordParser {
    /** {@code opencode run} puts quotes around each argument that has a space, and adds its input on a line below. */
    private static final Pattern QUOTED_ARGUMENT = Pattern.compile("(?<=^| )\"((?:\\\\\"|[^\"])*+)\"(?=$|[ \\n])");

    /** A placeholder, or the title of a fork's original, which may have been forgotten there. */
    private static final Pattern NO_TITLE = Pattern.compile("(?:New|Child) session - \\d{4}-.*|.* \\(fork #\\d+\\)");

    /** The field for the id of a part in the database, whose data lacks it. */
    static final String PART_ID = "partID";

    static final TypedWords WORDS = TypedWords.without("system-reminder");

    private final SessionTracker tracker;
    private final PathTracker path;
    private final boolean copy;
    private final TextCounts said = new TextCounts(Json.ABSENT);
    private final TextCounts migrated = new TextCounts(Json.ABSENT);
    private final Set<String> messages = new HashSet<>();
    private Json revert = Json.ABSENT;
    private boolean damaged;
    private int rows;
    private boolean headless;

    OpenCodeParser(String source, String id, boolean copy, EventSink sink) {
        this.copy = copy;
        path = new PathTracker(sink);
        tracker = new SessionTracker(source, id, "", Json.ABSENT, path);
    }

    /**
     * Call it after the last record. An undo marks the session as reverted to a message. A redo lifts that mark, and the
     * next prompt deletes the messages from there on.
     */
    void tellPath(Coverage coverage) {
        if (revert.isPresent()) {
            path.alias(revert.text("partID"), revert.text("messageID"));
            path.backTo(revert.text("partID"));
        }
        path.tell(damaged ? Coverage.SOME : coverage);
    }

    static Json session(Json info) {
        return new Json(Json.object("info", info.value(), "messages", List.of()));
    }

    /** {@code type} is the role of a message of the second generation of tables, and empty for any other. */
    static Json message(String id, Json info, List<Json> parts, Json created, String type) {
        return new Json(Json.object(
                "id",
                id,
                "info",
                info.value(),
                "parts",
                parts.stream().map(Json::value).toList(),
                "created",
                created.value(),
                "type",
                type));
    }

    @Override
    public RecordCounts.Kind kindOf(Json record) {
        List<Json> parts = record.get("parts").items();
        boolean unknownParts = !parts.isEmpty()
                && parts.stream()
                        .noneMatch(part -> part.get("type").isText()
                                && (!part.text("type").equals("text")
                                        || part.get("text").isText()));
        return RecordCounts.Kind.of(
                roleOf(record) != null && !unknownParts, record.get("messages").isPresent());
    }

    @Override
    public void accept(Json record) {
        if (record.get("messages").isPresent()) {
            Json info = record.get("info");
            tracker.identify(info.text("id"), info.textOrNull("parentID"));
            revert = info.get("revert");
            // With nobody there to answer, 'opencode run' forbids questions.
            headless = info.get("permission").items().stream()
                    .anyMatch(rule -> rule.text("permission").equals("question")
                            && rule.text("action").equals("deny"));
            tracker.headless(headless);
            tracker.moveTo(info.text("directory"));
            tracker.at(info.get("time").get("created"));
            tracker.launch(copy);
            tracker.title(
                    TitleKind.GENERATED, NO_TITLE.matcher(info.text("title")).matches() ? "" : info.text("title"));
            record.get("messages").items().forEach(this::message);
        } else if (record.get("_role").isText()) {
            // A part that was dumped with its message's role, folder, time and model.
            tracker.moveTo(record.text("_cwd"));
            tracker.launch(false);
            Json info = new Json(Json.object(
                    "role",
                    record.text("_role"),
                    "modelID",
                    record.textOrNull("_model"),
                    "tokens",
                    record.get("tokens").value()));
            message(message("row " + rows++, info, List.of(record), record.get("_ts"), ""));
        } else {
            message(record);
        }
    }

    private static @Nullable Role roleOf(Json message) {
        return switch (requireNonNullElse(
                message.textOrNull("type"), message.get("info").text("role"))) {
            case "user" -> Role.HUMAN;
            case "assistant" -> message.get("info").get("summary").isTrue() ? Role.SUMMARY : Role.ASSISTANT;
            case "compaction" -> Role.SUMMARY;
            default -> null;
        };
    }

    private void message(Json message) {
        Json info = message.get("info");
        String id = requireNonNullElse(message.textOrNull("id"), info.text("id"));
        path.mark(id);
        damaged |= !info.isPresent() || message.get("parts").items().stream().anyMatch(part -> !part.isPresent());
        Role role = roleOf(message);
        if (role == null) {
            return;
        }
        boolean second = !message.text("type").isEmpty();
        boolean sameId = !messages.add(id);
        boolean retold = false;
        tracker.at(message.get("created"));
        tracker.at(info.get("time").get("created"));
        tracker.moveTo(info.get("path").text("cwd"));
        int texts = 0;
        for (Json part : message.get("parts").items()) {
            Optional.ofNullable(part.textOrNull(PART_ID, "id")).ifPresent(path::mark);
            if (part.text("type").equals("text")
                    && !part.get("synthetic").isTrue()
                    && !part.get("ignored").isTrue()) {
                // A message may have been migrated under a new id.
                retold = second && !said.isNews(migrated, role.label(), part.text("text")) && !sameId;
                if (!second) {
                    said.add(role.label(), part.text("text"));
                }
                if (!retold) {
                    tracker.turn(
                            id + "/" + texts++,
                            role,
                            role == Role.HUMAN ? WORDS.of(unquoted(part.text("text"))) : part.text("text"));
                }
            } else if (part.text("type").equals("tool") && !retold) {
                tool(id, part);
            }
        }
        Json tokens = info.get("tokens");
        if (role != Role.HUMAN && !retold) {
            tracker.usage(
                    id,
                    info.get("modelID").isText()
                            ? info.text("modelID")
                            : info.get("model").textOrNull("id"),
                    tokens.number("input"),
                    tokens.number("output") + tokens.number("reasoning"),
                    tokens.get("cache").number("read"),
                    tokens.get("cache").number("write"));
        }
    }

    /** Where the session does not say how it was run, only a prompt that is one quoted argument counts as such. */
    private String unquoted(String prompt) {
        String text = prompt.strip();
        Matcher quoted = QUOTED_ARGUMENT.matcher(text);
        if (!headless && !quoted.matches()) {
            return text;
        }
        StringBuilder typed = new StringBuilder();
        int end = 0;
        // A line break outside quotes ends the arguments.
        while (quoted.find(end) && text.indexOf('\n', end, quoted.start()) < 0) {
            typed.append(text, end, quoted.start())
                    .append(quoted.group(1).contains(" ") ? quoted.group(1).replace("\\\"", "\"") : quoted.group());
            end = quoted.end();
        }
        return typed.append(text, end, text.length()).toString();
    }

    private void tool(String message, Json part) {
        Json state = part.get("state");
        String status = state.text("status");
        // Its arguments are still arriving.
        if (status.equals("pending") || status.equals("streaming")) {
            return;
        }
        String id = message + "/" + part.textOrNull("callID", "id");
        String tool = requireNonNullElse(part.textOrNull("tool", "name"), "tool");
        tracker.at(state.get("time").get("start"));
        tracker.call(id, tool, state.get("input"));
        if (!status.equals("running")) {
            String error = state.text("error") + state.get("error").text("message");
            boolean failed = status.equals("error") || state.get("metadata").number("exit") != 0;
            tracker.at(state.get("time").get("end"));
            tracker.result(
                    id,
                    Tools.outcome(error.contains("rejected permission"), failed),
                    error + state.text("output") + Fields.content(state.get("content")),
                    tool.equals("edit") ? Tools.written(state.get("metadata").text("diff")) : Written.NOTHING,
                    state.get("metadata").get("answers"));
        }
    }
}
