package rekal.capture.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import rekal.capture.git.Repository;
import rekal.capture.ledger.FileState;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerCounts;
import rekal.capture.ledger.SessionNames;
import rekal.capture.ledger.TurnPrints;
import rekal.capture.ledger.TurnTimes;
import rekal.capture.reader.AgentReader;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.Namesakes;
import rekal.capture.reader.Position;
import rekal.capture.session.Event;
import rekal.capture.session.Hashes;
import rekal.capture.session.SessionRef;
import rekal.capture.session.Titles;
import rekal.capture.session.ToolUse;

/** One file from anywhere. It is read and redacted with the store unlocked, and written in one batch unless it is large. */
public final class FileImport implements BatchBuilder.Input {
    /** Streams a file's events, and returns the name of its format. */
    public interface Format {
        String read(ImportFile input, EventSink sink) throws IOException;
    }

    /** Past so many characters, what has been read is written when the next conversation starts. */
    private static final long BATCH_WEIGHT = 8 << 20;

    private final CaptureContext capture;
    private final ImportFile input;
    private final Consumer<Consumer<Ledger>> writing;
    private final Set<String> grown = new HashSet<>();
    private EventCollector collected;
    private String hash;
    private String family = "";
    private String elsewhere = "";
    private boolean found;
    private long turns;

    /** {@code writing} runs some work on the ledger, under the store's lock. */
    public FileImport(
            Repository repository,
            List<? extends AgentReader> agents,
            ImportFile input,
            Consumer<Consumer<Ledger>> writing)
            throws IOException {
        this.input = input;
        this.writing = writing;
        capture = CaptureContext.of(repository, agents);
        collected = new EventCollector(capture.scrubber());
        hash = input.hash();
        input.among(new Namesakes(
                id -> !read(ledger -> new SessionNames(ledger).byIdentity(List.of(id)))
                        .isEmpty(),
                source -> read(ledger -> new TurnPrints(ledger).of(source))));
    }

    private <T> T read(Function<Ledger, T> query) {
        List<T> answer = new ArrayList<>();
        writing.accept(ledger -> answer.add(query.apply(ledger)));
        return answer.getFirst();
    }

    /** Adds what the ledger lacks. */
    public Imported run(Format reader, Consumer<String> warnings) throws IOException {
        String format = reader.read(input, this::take);
        flush();
        if (!found) {
            throw new IOException("it is in " + format + "'s format, but has no turns or tool calls");
        }
        input.losses().warnings().stream()
                .distinct()
                .map(capture.scrubber()::text)
                .forEach(warnings);
        return new Imported(format, grown.size(), turns, input.losses().damaged());
    }

    private void flush() {
        if (events().stream().anyMatch(event -> event instanceof Event.Turn || event instanceof Event.ToolCall)) {
            found = true;
            writing.accept(this::write);
        }
        Position.START
                .noting(collected.exceeded())
                .lossesSince(Position.START, "it")
                .forEach(input.losses()::warn);
        collected = new EventCollector(capture.scrubber());
        // A file whose hash the ledger has starts no session.
        hash = Hashes.sha256Hex(hash.getBytes(UTF_8));
    }

    /** A conversation from another machine was about this repository, at the path that it had there. */
    private void take(Event event) {
        if (event instanceof Event.Keyed keyed && !keyed.session().family().equals(family)) {
            family = keyed.session().family();
            if (collected.weight() > BATCH_WEIGHT) {
                flush();
            }
        }
        if (event instanceof Event.Launch launch) {
            boolean here = capture.places().relation(launch.folder(), Instant.EPOCH) != Places.Relation.ELSEWHERE;
            elsewhere = here || launch.folder().isEmpty() ? "" : launch.folder() + "/";
        }
        collected.accept(
                event instanceof Event.ToolCall call && !elsewhere.isEmpty()
                        ? new Event.ToolCall(
                                call.session(), call.key(), call.call(), call.time(), call.branch(), moved(call.use()))
                        : event);
    }

    private ToolUse moved(ToolUse use) {
        String path = use.path();
        // Its commands ran in folders of that machine, which say nothing here.
        return new ToolUse(
                use.tool(),
                path != null && path.startsWith(elsewhere) ? path.substring(elsewhere.length()) : path,
                use.command(),
                use.edit(),
                use.written());
    }

    /** One batch. */
    private void write(Ledger ledger) {
        LedgerCounts counts = new LedgerCounts(ledger);
        long before = counts.turns();
        dropCaptured(ledger);
        BatchBuilder.Context context = capture.context(ledger, List.of(), Instant.now(), grown);
        BatchBuilder.build(context, List.of(this)).commit(ledger, "import", context.now());
        turns += counts.turns() - before;
        if (collected.weight() > BATCH_WEIGHT) {
            ledger.trim();
        }
    }

    /** Another tool's copy of a session has other keys than its transcript, but the same words at the same times. */
    private void dropCaptured(Ledger ledger) {
        Map<SessionRef, List<Event.Turn>> sessions = events().stream()
                .filter(Event.Turn.class::isInstance)
                .map(Event.Turn.class::cast)
                .filter(turn -> turn.session().source().equals(SessionRef.IMPORTED) && turn.time() != null)
                .collect(Collectors.groupingBy(Event.Turn::session));
        if (sessions.isEmpty()) {
            return;
        }
        Set<String> captured = new HashSet<>();
        new TurnTimes(ledger).forEachOfAgents(turn -> captured.add(likeness(turn.epochMillis(), turn.words())));
        sessions.values()
                .removeIf(turns -> turns.stream()
                                        .filter(turn -> captured.contains(likeness(
                                                requireNonNull(turn.time()).toEpochMilli(), turn.text())))
                                        .count()
                                * 2
                        <= turns.size());
        events().removeIf(event -> event instanceof Event.Keyed keyed && sessions.containsKey(keyed.session()));
    }

    private static String likeness(long millis, String text) {
        return millis / 1000 + " " + Titles.cut(text, 40);
    }

    @Override
    public List<Event> events() {
        return collected.events();
    }

    @Override
    public String fileHash() {
        return hash;
    }

    @Override
    public Optional<FileState> state(boolean complete) {
        return Optional.empty();
    }
}
