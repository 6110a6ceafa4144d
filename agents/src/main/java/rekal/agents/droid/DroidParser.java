package rekal.agents.droid;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Fields;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.reader.TypedWords;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;
import rekal.capture.session.Written;

/** Turns a session's records into events. */
final class DroidParser implements RecordParser {
    private static final Set<String> BOOKKEEPING = Set.of("session_start", "session_end", "todo_state");

    /** Blocks that Droid adds in the person's name: a file that they named with @, or that they stopped it. */
    private static final Pattern NOT_TYPED = Pattern.compile(
            "Contents of .+ \\(lines \\d+.\\d+ of \\d+\\):|Request (?:interrupted|cancelled) by user\\z");

    private static final Pattern REFUSAL =
            Pattern.compile("(?:Error: )?Tool execution (?:was )?(?:cancelled|denied|rejected)");
    private static final Pattern FAILED_COMMAND = Pattern.compile("\\AError: Command failed \\(exit code: (-?\\d+)\\)");

    static final TypedWords WORDS = TypedWords.without("system-reminder", "system-notification");

    private final SessionTracker tracker;
    private @Nullable String rewoundFrom;

    DroidParser(String id, Json state, EventSink sink) {
        tracker = new SessionTracker(Droid.SOURCE, id, "", state, sink);
    }

    @Override
    public Object state() {
        return tracker.state();
    }

    static boolean isMessage(Json record) {
        return record.text("type").equals("message")
                && record.get("message").get("role").isText();
    }

    @Override
    public RecordCounts.Kind kindOf(Json record) {
        return RecordCounts.Kind.of(isMessage(record), BOOKKEEPING.contains(record.text("type")));
    }

    @Override
    public void accept(Json record) {
        tracker.at(record.get("timestamp"));
        String id = requireNonNullElseGet(record.textOrNull("id"), record::toString);
        switch (record.text("type")) {
            case "session_start" -> start(record);
            case "compaction_state" -> tracker.turn(id, Role.SUMMARY, record.text("summaryText"));
            case "message" -> message(id, record.get("message"));
            default -> {}
        }
    }

    /** The session that this one was cut from, if this reading has passed the header. */
    Optional<String> rewoundFrom() {
        return Optional.ofNullable(rewoundFrom);
    }

    private void start(Json header) {
        boolean isFork = header.fields().containsKey("forkedAtMessageId");
        String caller = header.textOrNull("callingSessionId");
        // The fork for a side question leaves out the turn in progress, which goes on all the same.
        rewoundFrom = isFork && caller == null ? header.textOrNull("parent") : null;
        tracker.identify(header.text("id"), caller);
        tracker.moveTo(header.text("cwd"));
        tracker.launch(isFork);
        if (isFork) {
            tracker.fork();
        }
        // Droid itself prefers the older field where a header has both.
        String title = requireNonNullElse(header.textOrNull("sessionTitle"), header.text("title"));
        boolean named = header.get("isSessionTitleManuallySet").isTrue();
        // A fork is given its original's title, which may have been forgotten there.
        if (!title.equals("New Session") && (named || !isFork)) {
            tracker.title(named ? TitleKind.CUSTOM : TitleKind.GENERATED, title);
        }
    }

    private void message(String id, Json message) {
        Json content = message.get("content");
        // What only the model or only the person gets to see is Droid's own.
        if (!message.text("visibility").endsWith("_only")) {
            switch (message.text("role")) {
                case "user" -> tracker.turn(id, Role.HUMAN, typed(content));
                case "assistant" -> tracker.turn(id, Role.ASSISTANT, Fields.content(content));
                default -> {}
            }
        }
        for (Json block : content.items()) {
            switch (block.text("type")) {
                case "tool_use" -> call(block.text("id"), block.text("name"), block.get("input"));
                case "tool_result" -> result(block);
                default -> {}
            }
        }
    }

    private static String typed(Json content) {
        return Fields.blocks(content).stream()
                .map(WORDS::of)
                .filter(text -> !text.isEmpty() && !NOT_TYPED.matcher(text).lookingAt())
                .collect(Collectors.joining("\n"));
    }

    private void call(String id, String tool, Json input) {
        if (tool.equals("Execute")) {
            tracker.command(id, tool, input.textOrNull("command"));
        } else if (input.get("questionnaire").isText()) {
            tracker.call(id, tool, Questionnaire.questions(input.text("questionnaire")));
        } else {
            tracker.call(id, tool, input);
        }
        if (tool.equals("ExitSpecMode")) {
            tracker.turn("plan " + id, Role.PLAN, input.text("plan"));
        }
    }

    private void result(Json block) {
        String output = Fields.content(block.get("content"));
        boolean failed = block.get("is_error").isTrue()
                || FAILED_COMMAND.matcher(output).lookingAt()
                || output.startsWith("{\"success\":false");
        tracker.result(
                block.text("tool_use_id"),
                Tools.outcome(REFUSAL.matcher(output).lookingAt(), failed),
                FAILED_COMMAND.matcher(output).replaceFirst("Exit code $1"),
                Written.NOTHING,
                Questionnaire.answers(output));
    }

    /** Droid counts only the whole session's tokens. A later, greater count takes the place of an earlier one. */
    void total(Json settings) {
        Json tokens = settings.get("tokenUsage");
        tracker.usage(
                "total",
                settings.textOrNull("model"),
                tokens.number("inputTokens"),
                tokens.number("outputTokens"),
                tokens.number("cacheReadTokens"),
                tokens.number("cacheCreationTokens"));
    }
}
