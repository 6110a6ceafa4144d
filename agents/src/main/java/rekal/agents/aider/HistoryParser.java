package rekal.agents.aider;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import rekal.agents.events.EstimatedTimes;
import rekal.agents.events.SessionTracker;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.session.Hashes;

/** Splits a history into runs, and tells of those that are new or have grown. The others are read only for their drift. */
final class HistoryParser implements RecordParser {
    private static final Pattern START = Pattern.compile("(?im)^# aider chat started at (\\S+) (\\S+)\\s*?$");

    private final Findings.Found file;
    private final ZoneId zone;
    private final boolean everyRun;
    private final Json state;
    private final EventSink sink;
    private final List<Json> records = new ArrayList<>();
    private int length;
    private long hash;

    /** With {@code everyRun}, also those that have been read before. */
    HistoryParser(Findings.Found file, ZoneId zone, boolean everyRun, Json state, EventSink sink) {
        this.everyRun = everyRun;
        this.file = file;
        this.zone = zone;
        this.state = state;
        this.sink = sink;
    }

    @Override
    public Object state() {
        return EstimatedTimes.noted(Json.object("length", length, "hash", hash));
    }

    @Override
    public List<Json> recordsInText() {
        return records;
    }

    @Override
    public RecordCounts.Kind kindOf(Json record) {
        return RecordCounts.Kind.of(START.matcher(record.text()).find(), false);
    }

    @Override
    public void accept(Json record) {
        String text = record.text().replace("\r\n", "\n");
        length = text.length();
        hash = Hashes.text(text);
        int before = Math.clamp(state.number("length"), 0, length);
        int known = Hashes.text(text.substring(0, before)) == state.number("hash") ? before : 0;
        List<MatchResult> starts = START.matcher(text).results().toList();
        for (int at = 0; at < starts.size(); at++) {
            MatchResult start = starts.get(at);
            int end = at + 1 < starts.size() ? starts.get(at + 1).start() : length;
            String run = text.substring(start.end(), end);
            String prompt = run.lines()
                    .filter(line -> line.startsWith("#### "))
                    .findFirst()
                    .orElse("")
                    .strip();
            SessionTracker tracker = new SessionTracker(
                    Aider.SOURCE,
                    Hashes.key(start.group(1), start.group(2), prompt).toString(),
                    file.folder(),
                    Json.ABSENT,
                    everyRun || end > known ? sink : _ -> {});
            tracker.at(
                    start.end() < known
                            ? EstimatedTimes.estimate(file, state)
                            : localTime(start.group(1) + "T" + start.group(2)));
            tracker.launch(false);
            new RunParser(tracker, new RunOutline(records::add)).read(run);
        }
    }

    private Instant localTime(String text) {
        try {
            return Collections.min(
                    List.of(LocalDateTime.parse(text).atZone(zone).toInstant(), Instant.now()));
        } catch (DateTimeException _) {
            return EstimatedTimes.estimate(file, state);
        }
    }
}
