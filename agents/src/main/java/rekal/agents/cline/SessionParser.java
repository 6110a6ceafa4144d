package rekal.agents.cline;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.TextCounts;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Fields;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.reader.TypedWords;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;
import rekal.capture.text.Shell;

/** Turns a session's file of messages into events. Its one record is the whole file. */
final class SessionParser implements RecordParser {
    private static final String LINE_NUMBER = "\\d+: ";
    private static final Pattern DIFF = Pattern.compile("(?s)\\n```diff\\n(.*)\\n```\\z");
    private static final Pattern COMMAND = Pattern.compile("(?s)<user_command slash=\"([^\"]*)\">(.*?)</user_command>");
    private static final Pattern EXIT =
            Pattern.compile("\\ACommand exited with code (\\d+)(?:\\s*\\[Command exited with code \\d+])?");
    private static final Pattern REFUSAL = Pattern.compile("(?i)user (?:rejected|denied)|denied by |was not approved");

    private static final Pattern WRAPPED = Pattern.compile("\\s*<(?:user_input|user_command|mode_notice)[ >]");
    private static final Pattern TASK_ENVIRONMENT = Pattern.compile("(?m)^" + TaskText.ENVIRONMENT);

    /** The prompts that Cline writes itself and does not mark as its own. */
    private static final Pattern UNMARKED = Pattern.compile(String.join(
            "|",
            "\\[TASK RESUMPTION]",
            "The user approved switching to act mode\\. Continue with the approved plan now\\.\\z",
            "Detected \\d+ consecutive identical calls to `[^`]*`; ",
            "Stopped after \\d+/\\d+ consecutive mistakes \\(",
            "mistake_limit_reached: retry with a different approach, validate tool parameters",
            "Warning: this is a legacy conversation, which means tool names may have changed\\."));

    /** Cline puts this before the advice that the person gives after too many mistakes. */
    private static final Pattern ADVICE_MARK = Pattern.compile("\\Amistake_limit_reached: ");

    static final TypedWords WORDS =
            TypedWords.without("mode_notice", "environment_details", "file_content", "hook_context");

    private static final TypedWords IN_WRAPPER = WORDS.within("user_input");

    private final SessionTracker tracker;
    private final Json manifest;
    private final TextCounts said = new TextCounts(Json.ABSENT);

    /** The summary from {@link CompactedHistory}, until a later message has come. */
    private Json summary = Json.ABSENT;

    /** By call, how many commands it runs. Each is stored as a call of its own, since each has its own outcome. */
    private final Map<String, Integer> commandCounts = new HashMap<>();

    private boolean headless;

    SessionParser(String id, Json manifest, EventSink sink) {
        this.manifest = manifest;
        tracker = new SessionTracker(Cline.SOURCE, id, manifest.text("cwd"), Json.ABSENT, sink);
    }

    @Override
    public Object state() {
        return Json.object();
    }

    SessionParser withSummary(Json message) {
        summary = message;
        return this;
    }

    static boolean isSession(Json record) {
        return Set.of("lead", "subagent", "teammate").contains(record.text("agent"))
                && record.get("sessionId").isText()
                && record.get("messages").isPresent();
    }

    @Override
    public RecordCounts.Kind kindOf(Json record) {
        Json messages = record.get("messages");
        return RecordCounts.Kind.of(
                messages.items().stream()
                        .anyMatch(message -> message.get("role").isText()),
                messages.isPresent() && messages.items().isEmpty());
    }

    @Override
    public void accept(Json record) {
        boolean helper = Set.of("subagent", "teammate").contains(record.text("agent"));
        String lead = requireNonNullElse(
                manifest.textOrNull("session_id"), record.text("sessionId").split("__", 2)[0]);
        if (helper) {
            tracker.identify(
                    record.text("sessionId").equals(lead) ? lead + "__" + tracker.id() : record.text("sessionId"),
                    lead);
        } else {
            tracker.identify(record.text("sessionId"), null);
            headless = manifest.get("interactive").isPresent()
                    && !manifest.get("interactive").isTrue();
            tracker.headless(headless);
        }
        tracker.at(manifest.get("started_at"));
        tracker.launch(false);
        Json fork = manifest.get("metadata").get("fork");
        if (fork.isPresent() && !helper) {
            tracker.forkedAt(Fields.time(fork.get("forkedAt")));
        }
        record.get("messages").items().forEach(this::message);
        if (!helper) {
            tracker.title(TitleKind.GENERATED, manifest.get("metadata").text("title"));
        }
    }

    private void message(Json message) {
        if (summary.isPresent() && summary.number("ts") < message.number("ts")) {
            Json due = summary;
            summary = Json.ABSENT;
            message(due);
        }
        tracker.at(message.get("ts"));
        String text = Fields.content(message.get("content"));
        String id = requireNonNullElseGet(message.textOrNull("id"), () -> said.add(message.text("role"), text));
        Json metadata = message.get("metadata");
        if (metadata.text("kind").equals("compaction_summary")) {
            tracker.turn(id, Role.SUMMARY, text);
        } else if (message.text("role").equals("assistant")) {
            tracker.turn(id, Role.ASSISTANT, text);
            usage(id, message);
        } else if (message.text("role").equals("user") && !isClinesOwn(metadata)) {
            tracker.turn(id, Role.HUMAN, typed(message.get("content")));
        }
        for (Json block : message.get("content").items()) {
            switch (block.text("type")) {
                case "tool_use" -> call(block.text("id"), block.text("name"), block.get("input"));
                case "tool_result" -> result(block);
                default -> {}
            }
        }
    }

    /** A reminder or a notice, which the model gets in the person's name. Only Cline's own messages have a kind. */
    private static boolean isClinesOwn(Json metadata) {
        return metadata.get("kind").isText()
                || Set.of("system", "status", "error").contains(metadata.text("displayRole"))
                || (metadata.get("userRunSpan").isPresent() && metadata.number("userRunSpan") == 0);
    }

    private static String typed(Json content) {
        String text = Fields.content(content);
        // A task that is resumed as a session brings its messages along.
        if (!WRAPPED.matcher(text).lookingAt() && TASK_ENVIRONMENT.matcher(text).find()) {
            return TaskPrompts.typed(Fields.blocks(content));
        }
        String typed = IN_WRAPPER.of(
                COMMAND.matcher(Fields.without(text, "mode_notice")).replaceFirst("/$1 $2"));
        return UNMARKED.matcher(typed).lookingAt()
                ? ""
                : ADVICE_MARK.matcher(typed).replaceFirst("");
    }

    private void usage(String id, Json message) {
        Json metrics = message.get("metrics");
        long read = metrics.number("cacheReadTokens");
        long written = metrics.number("cacheWriteTokens");
        tracker.usage(
                id,
                message.get("modelInfo").textOrNull("id"),
                metrics.number("inputTokens") - read - written,
                metrics.number("outputTokens"),
                read,
                written);
    }

    private void call(String id, String tool, Json input) {
        switch (tool) {
            case "run_commands" -> {
                List<Json> commands = listed(input, "commands");
                commandCounts.put(id, commands.size());
                for (int at = 0; at < commands.size(); at++) {
                    tracker.command(id + "/" + at, tool, commandLine(commands.get(at)));
                }
            }
            case "read_files" ->
                tracker.call(
                        id,
                        listed(input, "files").stream()
                                .map(file -> file.isText() ? file.text() : file.textOrNull("path"))
                                .map(path -> ToolUse.plain(tool, Fields.path(path, tracker.folder()), null))
                                .toList());
            case "submit_and_exit" -> tracker.turn(id, Role.ASSISTANT, input.text("summary"));
            default -> tracker.call(id, tool, input);
        }
    }

    /** A tool takes a list in a field, or is given the list or a single item as its whole input. */
    private static List<Json> listed(Json input, String field) {
        return oneOrMany(input.get(field).isPresent() ? input.get(field) : input);
    }

    private static List<Json> oneOrMany(Json value) {
        return value.items().isEmpty() ? List.of(value) : value.items();
    }

    private static String commandLine(Json command) {
        String program = requireNonNullElse(command.textOrNull("command", "cmd"), command.text());
        return Stream.concat(
                        Stream.of(program), command.get("args").texts().stream().map(Shell::quoted))
                .collect(Collectors.joining(" "));
    }

    private void result(Json block) {
        String id = block.text("tool_use_id");
        Json content = block.get("content");
        Json parsed = content.text().startsWith("[{") ? JsonText.parse(content.text()) : Tools.parsed(content);
        List<Json> reports =
                oneOrMany(parsed.get("query").isPresent() || !parsed.items().isEmpty() ? parsed : content);
        Integer commands = commandCounts.get(id);
        if (commands == null) {
            ended(id, block, reports);
            return;
        }
        for (int at = 0; at < commands; at++) {
            ended(id + "/" + at, block, reports.size() == commands ? List.of(reports.get(at)) : reports);
        }
    }

    /** A tool reports on each thing that it was asked for, and the block around the reports need not say that one failed. */
    private void ended(String id, Json block, List<Json> reports) {
        String output = reports.stream()
                .map(report -> (report.text("error") + "\n" + report.text("result") + Fields.content(report)).strip())
                .map(text -> EXIT.matcher(text).replaceFirst("Exit code $1"))
                .collect(Collectors.joining("\n"));
        boolean isError = block.get("is_error").isTrue();
        boolean anyFailed = reports.stream()
                .map(report -> report.get("success"))
                .anyMatch(success -> success.isPresent() && !success.isTrue());
        Outcome outcome = Tools.outcome(isError && REFUSAL.matcher(output).find(), isError || anyFailed);
        // The output of a question is its answer. With nobody there, Cline chooses one itself.
        Json answers = outcome == Outcome.OK && !headless ? new Json(List.of(output)) : Json.ABSENT;
        tracker.result(
                id, outcome, output, block.text("name").equals("editor") ? written(output) : Written.NOTHING, answers);
    }

    /** The lines that an edit's result shows, unless some of them were left out. */
    private static Written written(String output) {
        Matcher diff = DIFF.matcher(output);
        return diff.find() && diff.group(1).lines().allMatch(line -> line.startsWith("+") || line.startsWith("-"))
                ? Tools.writtenInNumbered(diff.group(1), LINE_NUMBER)
                : Written.NOTHING;
    }
}
