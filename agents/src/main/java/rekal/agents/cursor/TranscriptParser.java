package rekal.agents.cursor;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rekal.agents.events.EstimatedTimes;
import rekal.agents.events.PathTracker;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.TextCounts;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Fields;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.Position;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.reader.WholeRecords;
import rekal.capture.session.Coverage;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;

/** Turns a transcript's lines, or an older one's text, into events. Neither has ids, results or times. */
final class TranscriptParser implements RecordParser {
    private static final Pattern SPEAKER = Pattern.compile("(?m)^(?=(?:user|assistant):[ \\t]*$)");
    private static final Pattern ASIDE = Pattern.compile("(?m)^(?=\\[(?:Tool call|Tool result|Thinking)])");

    private final SessionTracker tracker;
    private final CursorIds ids;

    TranscriptParser(String id, @Nullable String parent, Findings.Found file, Json state, EventSink sink) {
        tracker = new SessionTracker(Cursor.SOURCE, id, file.folder(), state, sink);
        tracker.identify(id, parent);
        tracker.at(EstimatedTimes.estimate(file, state));
        ids = new CursorIds(new TextCounts(state.get("said")));
    }

    /** Cursor writes a transcript anew after a checkpoint is restored, or a prompt is edited. */
    static Position read(Findings.Found transcript, @Nullable String parent, Position from, EventSink sink)
            throws IOException {
        Path file = transcript.path();
        // A file that is seen for the first time has lost nothing, and may lag behind the database.
        Coverage coverage = from.cursor().isPresent() ? Coverage.RECENT_PROMPTS : Coverage.SOME;
        PathTracker.Parsers parsers =
                (state, path) -> new TranscriptParser(Folders.stem(file), parent, transcript, state, path);
        if (!file.toString().endsWith(".txt")) {
            return PathTracker.readLog(file, from, coverage, parsers, sink);
        }
        PathTracker path = new PathTracker(sink);
        Position end = WholeRecords.ofText(file, from, state -> parsers.apply(state, path));
        path.tell(coverage);
        return end;
    }

    static boolean isMessage(Json record) {
        return Set.of("user", "assistant").contains(record.text("role"))
                && record.get("message").get("content").isPresent();
    }

    @Override
    public Object state() {
        return EstimatedTimes.noted(tracker.state("said", ids.said().state()));
    }

    @Override
    public RecordCounts.Kind kindOf(Json record) {
        return RecordCounts.Kind.of(
                isMessage(record) || SPEAKER.matcher(record.text()).find(),
                record.text("type").equals("turn_ended"));
    }

    @Override
    public void accept(Json record) {
        tracker.launch(true);
        Json content = record.get("message").get("content");
        if (record.isText()) {
            text(record.text().replace("\r\n", "\n"));
        } else if (record.text("role").equals("user")) {
            prompt(Fields.content(content), ids);
        } else if (record.text("role").equals("assistant")) {
            answer(Fields.content(content), ids);
            content.items().stream()
                    .filter(block -> block.text("type").equals("tool_use"))
                    .forEach(block -> call(block.text("name"), block.get("input"), ids));
        }
    }

    private void prompt(String text, CursorIds names) {
        String typed = CursorPrompts.typed(text);
        tracker.turn(names.turn(Role.HUMAN, typed), Role.HUMAN, typed);
    }

    private void answer(String text, CursorIds names) {
        String said = Fields.without(text.replace("[REDACTED]", ""), "think");
        tracker.turn(names.turn(Role.ASSISTANT, said), Role.ASSISTANT, said);
    }

    private void call(String tool, Json arguments, CursorIds names) {
        String id = names.call(Tools.uses(tool, Tools.parsed(arguments), tracker.folder()));
        tracker.call(id, tool, arguments);
        // With no result to tell, a commit is known by the subject in its command.
        if (arguments.text("command").contains("commit")) {
            tracker.result(id, Outcome.OK, "");
        }
    }

    private void text(String text) {
        CursorIds names = new CursorIds(new TextCounts(Json.ABSENT));
        for (String message : SPEAKER.split(text)) {
            if (message.startsWith("user:")) {
                prompt(message.substring("user:".length()), names);
            } else if (message.startsWith("assistant:")) {
                ASIDE.splitAsStream(message.substring("assistant:".length())).forEach(part -> part(part, names));
            }
        }
    }

    /** An aside is a line with indented lines below it. What follows those is the answer again. */
    private void part(String part, CursorIds names) {
        List<String> lines = part.lines().toList();
        int aside = ASIDE.matcher(part).lookingAt()
                ? 1
                        + (int) lines.stream()
                                .skip(1)
                                .takeWhile(line -> line.startsWith(" "))
                                .count()
                : 0;
        if (part.startsWith("[Tool call]")) {
            Map<String, String> arguments = new LinkedHashMap<>();
            lines.subList(1, aside).stream()
                    .map(line -> line.strip().split(": ", 2))
                    .filter(pair -> pair.length == 2)
                    .forEach(pair -> arguments.putIfAbsent(pair[0], pair[1]));
            call(lines.getFirst().substring("[Tool call]".length()).strip(), new Json(arguments), names);
        } else {
            answer(String.join("\n", lines.subList(aside, lines.size())), names);
        }
    }
}
