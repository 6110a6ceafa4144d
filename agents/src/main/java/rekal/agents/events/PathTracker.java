package rekal.agents.events;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.JsonLines;
import rekal.capture.reader.Position;
import rekal.capture.reader.RecordParser;
import rekal.capture.session.Coverage;
import rekal.capture.session.Event;
import rekal.capture.session.SessionRef;

/**
 * Passes a transcript's events on, and follows which of its turns the conversation still goes on from.
 *
 * <p>Each turn follows the one before it, unless the parser has gone {@link #backTo back to} a place that it had
 * {@link #mark marked}. Marks are not saved between captures: a log that goes back is read again from its start.
 */
public final class PathTracker implements EventSink {
    /** The place before the first turn. */
    static final int START = -1;

    /** Makes a log's parser from its saved state. */
    public interface Parsers extends BiFunction<Json, PathTracker, RecordParser> {}

    private record Step(SessionRef session, UUID key, int previous) {}

    private final EventSink sink;
    private final List<Step> steps = new ArrayList<>();
    private final Map<String, Integer> marks = new HashMap<>();
    private final Map<String, SessionRef> sessions = new LinkedHashMap<>();
    private int here = START;
    private boolean resumed;
    private boolean lost;

    public PathTracker(EventSink sink) {
        this.sink = sink;
    }

    /** Reads a JSON Lines file, and tells its live path. {@code coverage} is that of the whole file. */
    public static Position readLog(Path file, Position from, Coverage coverage, Parsers parsers, EventSink sink)
            throws IOException {
        PathTracker path = new PathTracker(sink);
        Position end = path.read(file, from, parsers);
        if (path.lost && !sink.hasEnough()) {
            EventEmitter.startOver(sink);
            path = new PathTracker(sink);
            end = path.read(file, Position.START, parsers);
        }
        if (!coverage.judgesMissing()) {
            path.tell(coverage);
            return end;
        }
        // Lines that are missing from a part of a file, or from a damaged one, were not taken back.
        boolean damaged = end.damaged() > from.damaged() || end.oversized() > from.oversized();
        boolean halfWritten = !path.resumed && from.cursor().isPresent() && JsonLines.endsInHalfALine(end);
        path.tell(path.resumed || damaged || halfWritten ? Coverage.SOME : coverage);
        return halfWritten && !path.steps.isEmpty() ? end.toReadAgain() : end;
    }

    private Position read(Path file, Position from, Parsers parsers) throws IOException {
        return JsonLines.read(
                file,
                from,
                state -> {
                    resumed = state.isPresent();
                    return parsers.apply(state, this);
                },
                this);
    }

    /** Gives an imported file to a parser, and tells its live path. Returns true, as {@link ImportFile#feed} does. */
    public static boolean feed(ImportFile input, Parsers parsers, EventSink sink) throws IOException {
        PathTracker path = new PathTracker(sink);
        input.feed(parsers.apply(Json.ABSENT, path));
        path.tell(Coverage.SOME);
        return true;
    }

    @Override
    public void accept(Event event) {
        if (event instanceof Event.Turn turn) {
            add(turn.session(), turn.key());
        } else if (event instanceof Event.Launch launch) {
            // A conversation that was taken back to its start has a path too, with no turns.
            sessions.putIfAbsent(launch.session().identity(), launch.session());
        }
        EventEmitter.passOn(event, sink);
    }

    @Override
    public boolean hasEnough() {
        return lost || sink.hasEnough();
    }

    /** Puts a turn on the path that an earlier reading has told. */
    public void add(SessionRef session, UUID key) {
        sessions.putIfAbsent(session.identity(), session);
        steps.add(new Step(session, key, here));
        here = steps.size() - 1;
    }

    /** Names the place after the latest turn, unless the name is taken. */
    public void mark(String name) {
        marks.putIfAbsent(name, here);
    }

    /** Gives a marked place a second name. */
    public void alias(String name, String marked) {
        marks.putIfAbsent(name, marks.getOrDefault(marked, here));
    }

    /** The conversation goes on from a marked place, on any branch. A name that was never marked changes nothing. */
    public void backTo(String name) {
        moveTo(marks.getOrDefault(name, here));
    }

    /** Has the log read from its start, if this reading began in its middle. */
    public void needWholeLog() {
        lost |= resumed;
    }

    int here() {
        return here;
    }

    void moveTo(int place) {
        needWholeLog();
        here = place;
    }

    /** Says what the live path of each session is. Call it after the last record. */
    public void tell(Coverage coverage) {
        List<Step> onPath = new ArrayList<>();
        for (int at = here; at != START; at = steps.get(at).previous) {
            onPath.add(steps.get(at));
        }
        Set<UUID> liveKeys = onPath.stream().map(Step::key).collect(Collectors.toSet());
        Map<String, List<UUID>> live = keysBySession(onPath.reversed().stream());
        Map<String, List<UUID>> undone = keysBySession(steps.stream().filter(step -> !liveKeys.contains(step.key)));
        sessions.forEach((identity, session) -> new EventEmitter(sink, session)
                .livePath(live.getOrDefault(identity, List.of()), undone.getOrDefault(identity, List.of()), coverage));
    }

    private static Map<String, List<UUID>> keysBySession(Stream<Step> steps) {
        return steps.collect(Collectors.groupingBy(
                step -> step.session.identity(), Collectors.mapping(Step::key, Collectors.toList())));
    }
}
