package rekal.agents.cursor;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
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
    private final SessionTracker tracker;
    private final CursorIds ids;
    private List<Json> recordsInText = List.of();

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
                isMessage(record) || TextTranscript.SPEAKER.matcher(record.text()).find(),
                record.text("type").equals("turn_ended"));
    }

    @Override
    public List<Json> recordsInText() {
        return recordsInText;
    }

    @Override
    public void accept(Json record) {
        tracker.launch(true);
        if (record.isText()) {
            // A text is read from its start each time.
            CursorIds names = new CursorIds(new TextCounts(Json.ABSENT));
            recordsInText = TextTranscript.records(record.text());
            recordsInText.forEach(found -> message(found, names));
        } else {
            message(record, ids);
        }
    }

    private void message(Json record, CursorIds names) {
        Json content = record.get("message").get("content");
        if (record.text("role").equals("user")) {
            prompt(Fields.content(content), names);
        } else if (record.text("role").equals("assistant")) {
            answer(Fields.content(content), names);
            content.items().stream()
                    .filter(block -> block.text("type").equals("tool_use"))
                    .forEach(block -> call(block.text("name"), block.get("input"), names));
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
        // The stored ids of a text's commands are made of their first lines.
        Json naming = recordsInText.isEmpty()
                ? Tools.parsed(arguments)
                : arguments.mapTexts(value -> value.split("\n", 2)[0].stripTrailing());
        String id = names.call(Tools.uses(tool, naming, tracker.folder()));
        tracker.call(id, tool, arguments);
        // With no result to tell, a commit is known by the subject in its command.
        if (arguments.text("command").contains("commit")) {
            tracker.result(id, Outcome.OK, "");
        }
    }
}
